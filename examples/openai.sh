#!/bin/sh
# Deploys a model behind an OpenAI-compatible endpoint, and holds a conversation with it. The defaults are for Ollama,
# for which the gateway needs --allow-private 127.0.0.1:11434. Its token is in GATEHOUSE_TOKEN.
set -e
gatehouse deployment add Assistant --runtime openai \
  --base-url "${MODEL_URL:-http://127.0.0.1:11434/v1}" --model "${MODEL:-llama3.2}" \
  --instructions 'Answer in one sentence.' ${MODEL_KEY_FILE:+--api-key-file "$MODEL_KEY_FILE"}
printf '%s\n' 'My favourite colour is green.' 'What is my favourite colour?' | gatehouse call Assistant

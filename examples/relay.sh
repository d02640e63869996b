#!/bin/sh
# Reaches an agent through a relay. It needs a running gateway, an administrator's token in GATEHOUSE_TOKEN, and an
# agent at the origin in AGENT, such as the one that "gatehouse sample-agent" runs.
set -e
: "${AGENT:=http://127.0.0.1:8701}" "${GATEHOUSE_URL:=http://127.0.0.1:8700}"
token=$(gatehouse relay add Plant)

# This is the one command that runs inside the agent's network.
GATEHOUSE_RELAY_TOKEN=$token gatehouse relay connect --url "$GATEHOUSE_URL" --allow "$AGENT" &
client=$!
trap 'kill $client; wait' EXIT
for _ in $(seq 30); do
  gatehouse relay list | grep '^Plant  *online' && break
  sleep 1
done

gatehouse agent add --slug inside --card-url "$AGENT" --relay Plant
gatehouse agent test inside
gatehouse call inside 'Hello from outside'

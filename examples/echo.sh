#!/bin/sh
# Deploys an agent that repeats what it is told, and holds a conversation with it.
# It needs a running gateway, and its token in GATEHOUSE_TOKEN.
set -e
gatehouse deployment add Echo --runtime echo --description 'Repeats what it is told'
printf '%s\n' 'Hello' 'Is anyone there?' | gatehouse call Echo
gatehouse conversation list Echo

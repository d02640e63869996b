# yaml-language-server: $schema=../schema/configuration.json
#
# A folder with a remote agent, a deployed one, and an application that may call both.
#
#   export SAMPLE_AGENT_KEY=$(openssl rand -hex 16)
#   gatehouse sample-agent &                  # the gateway needs --allow-private 127.0.0.1:8701
#   gatehouse apply -f examples/gateway.yaml --dry-run
#   gatehouse apply -f examples/gateway.yaml --secrets-out secrets.jsonl
#   gatehouse call sample Hello --folder Support

applications:
  - name: billing

folders:
  - name: Support
    members:
      - application: billing
        roles: [Automation User]
    assets:
      - name: SampleKey
        type: Secret
        value: { env: SAMPLE_AGENT_KEY }
    agents:
      - slug: sample
        name: Sample agent
        agentCardUrl: http://127.0.0.1:8701
        headers:
          - name: Authorization
            value: Bearer %ASSETS/SampleKey%
        guardrails:
          - { name: cards, check: pii, entities: [card-number], action: block }
        rateLimits:
          perCaller: { requests: 60, periodSeconds: 60 }
    deployments:
      - name: Echo
        version: 1.0.0
        runtime: { kind: echo }

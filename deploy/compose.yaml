# One gateway, with its events in EventStoreDB and all else in PostgreSQL. See docs/containers.md.
name: gatehouse

services:
  gatehouse:
    build: ..
    ports: ['127.0.0.1:8700:8700']
    networks: [default, stores]
    environment:
      GATEHOUSE_PUBLIC_URL: http://127.0.0.1:8700
      GATEHOUSE_DATABASE: postgres://gatehouse@postgres/gatehouse
      GATEHOUSE_EVENT_STORE: esdb://eventstore:2113?tls=false
      GATEHOUSE_MASTER_KEY: ${GATEHOUSE_MASTER_KEY:?make one with openssl rand -base64 32, and keep it}
      GATEHOUSE_ADMIN_TOKEN: ${GATEHOUSE_ADMIN_TOKEN:?make one with openssl rand -hex 32}
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}
    depends_on:
      postgres: { condition: service_healthy }
      eventstore: { condition: service_healthy }
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:8700/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 10s
      start_period: 1m
    read_only: true
    cap_drop: [ALL]
    stop_grace_period: 15s
    restart: unless-stopped

  postgres:
    image: postgres:17
    networks: [stores]
    environment:
      POSTGRES_USER: gatehouse
      POSTGRES_PASSWORD: *password
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      # By TCP, since the server that sets a new database up listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, gatehouse]
      interval: 2s
      retries: 30
    restart: unless-stopped

  eventstore:
    image: eventstore/eventstore:24.10
    networks: [stores]
    environment:
      # It then has neither TLS nor users, so only the gateway may share its network.
      EVENTSTORE_INSECURE: 'true'
    volumes: ['eventstore:/var/lib/eventstore']
    healthcheck:
      test: [CMD, curl, --fail, 'http://127.0.0.1:2113/health/live']
      interval: 2s
      retries: 30
    restart: unless-stopped

networks:
  stores: { internal: true }

volumes:
  postgres:
  eventstore:

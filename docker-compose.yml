x-ayumi: &ayumi
  build: .
  restart: unless-stopped
  init: true
  stop_grace_period: ${AYUMI_DRAIN_SECONDS:-20}s10s # The parts of a duration add up.
  depends_on:
    postgres:
      condition: service_healthy
  extra_hosts:
    - host.docker.internal:host-gateway # Docker Desktop has this name already, and Linux does not.
  env_file:
    - path: .env
      required: false
  environment:
    AYUMI_DATABASE_URL: ${AYUMI_DATABASE_URL:-postgresql://ayumi@postgres/ayumi}
    PGPASSWORD: ${POSTGRES_PASSWORD:-ayumi} # Apart from the URL, where a % would need escaping.
    # Every setting is read from .env. These are read from the shell as well.
    AYUMI_ALERT_URLS:
    AYUMI_DRAIN_SECONDS:
    AYUMI_MODEL:
    AYUMI_MODEL_TIMEOUT:
    AYUMI_PUBLIC_URL:
    AYUMI_WORKER_TIMEOUT:
    OPENAI_API_KEY:
    OPENAI_BASE_URL:
    OTEL_EXPORTER_OTLP_ENDPOINT:

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: ayumi
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-ayumi}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the temporary server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=ayumi]
      interval: 2s
      retries: 30

  ayumi:
    <<: *ayumi
    command: [ayumi, serve, --host, 0.0.0.0, --port, "8000", --no-worker]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
      interval: 10s
      start_period: 30s

  worker:
    <<: *ayumi
    command: [ayumi, worker]
    healthcheck:
      disable: true # It has no port. The other workers watch its heartbeat.

volumes:
  postgres:

name: wherefrom

x-app: &app
  build: .
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgresql://wherefrom@postgres/wherefrom
    PGPASSFILE: /secrets/pgpass
    REDIS_URL: redis://redis:6379/0
    WHEREFROM_BIND: ${WHEREFROM_BIND:-127.0.0.1}
    # Passed on from your shell or from .env, if set.
    WHEREFROM_PORT:
    WHEREFROM_URL:
    WHEREFROM_PROXIES:
    WEB_CONCURRENCY:
    WHEREFROM_PASSWORDS:
    WHEREFROM_OIDC_ISSUER:
    WHEREFROM_OIDC_CLIENT_ID:
    WHEREFROM_OIDC_CLIENT_SECRET:
    WHEREFROM_OIDC_DOMAINS:
    WHEREFROM_OIDC_COORDINATOR_GROUP:
    WHEREFROM_OIDC_GROUPS_CLAIM:
    WHEREFROM_OIDC_SCOPES:
    WHEREFROM_OIDC_HOURS:
    REQUESTS_CA_BUNDLE:
    OPENAI_API_KEY:
    OPENAI_BASE_URL:
    WHEREFROM_LLM_MODEL:
    WHEREFROM_LLM_CONTEXT:
    WHEREFROM_LLM_CONCURRENCY:
    WHEREFROM_VERDICT_MODEL:
    HF_TOKEN:
    HF_ENDPOINT:
    HF_HUB_OFFLINE:
    OMP_NUM_THREADS:
  volumes:
    - data:/data
    - models:/models
    - secrets:/secrets:ro
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-worker-health: &worker-health
  test: [CMD, wherefrom, worker, --check]
  interval: 30s
  start_period: 60s

services:
  web:
    <<: *app
    command: [wherefrom, serve, --host, 0.0.0.0]
    ports: ["${WHEREFROM_BIND:-127.0.0.1}:${WHEREFROM_PORT:-8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
      interval: 10s
      start_period: 60s

  worker:
    <<: *app
    # With a GPU worker, set WORKER_OPTIONS="--queue default" to leave model jobs to it.
    command: wherefrom worker ${WORKER_OPTIONS:-}
    healthcheck: *worker-health

  gpu-worker:
    <<: *app
    profiles: [gpu]
    build: {context: ., args: {TORCH_INDEX: ""}}
    command: [wherefrom, worker, --queue, gpu]
    healthcheck: *worker-health
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  # Runs once, to make the database password.
  secrets:
    build: .
    network_mode: none
    working_dir: /secrets
    volumes: [secrets:/secrets]
    command:
      - sh
      - -ec
      - |
        umask 077
        [ -s password ] || python -c 'import secrets; print(secrets.token_hex(24))' > password
        echo "*:*:*:wherefrom:$$(cat password)" > pgpass

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: wherefrom
      POSTGRES_PASSWORD_FILE: /secrets/password
    volumes:
      - postgres:/var/lib/postgresql/data
      - secrets:/secrets:ro
    depends_on:
      secrets: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, wherefrom]
      interval: 5s
      retries: 12

  # Redis only wakes workers, so it keeps nothing.
  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  models:
  postgres:
  secrets:

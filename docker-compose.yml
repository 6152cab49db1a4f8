# Put MUSEUM_DATABASE_PASSWORD (letters and digits) and DANCE_MUSEUM_PUBLIC_URL in .env. See docs/deployment.md.
name: dance-museum

x-museum: &museum
  image: dance-museum
  # The migrations service builds it, once for all.
  pull_policy: never
  init: true
  restart: unless-stopped
  environment:
    DANCE_MUSEUM_DATABASE_URL: ${DANCE_MUSEUM_DATABASE_URL:-postgresql://museum:${MUSEUM_DATABASE_PASSWORD:?choose a database password}@database/museum}
    DANCE_MUSEUM_BROKER_URL: ${DANCE_MUSEUM_BROKER_URL:-redis://broker:6379/0}
    DANCE_MUSEUM_PUBLIC_URL: ${DANCE_MUSEUM_PUBLIC_URL:?give the address that visitors use}
    DANCE_MUSEUM_LOG_FORMAT: ${DANCE_MUSEUM_LOG_FORMAT:-json}
    # The port is published on loopback alone, so only the host's own proxy can name a visitor's address.
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-172.16.0.0/12,192.168.0.0/16}
    # Each of these is passed on if .env or the shell sets it.
    DANCE_MUSEUM_STORAGE_URL:
    DANCE_MUSEUM_NAME:
    DANCE_MUSEUM_INSTITUTION:
    DANCE_MUSEUM_CONTACT:
    DANCE_MUSEUM_WORKER_THREADS:
    DANCE_MUSEUM_MODEL_PRESET:
    DANCE_MUSEUM_MODEL_SEED:
    DANCE_MUSEUM_POSE_MODELS:
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_SESSION_TOKEN:
    AWS_DEFAULT_REGION:
    AWS_ENDPOINT_URL:
    FSSPEC_S3_ENDPOINT_URL:
  volumes:
    - files:/data
  depends_on:
    migrations: { condition: service_completed_successfully }
    broker: { condition: service_started }

x-worker-health: &worker-health
  test: ["CMD-SHELL", "find /tmp/heartbeat -mmin -1 | grep -q ."]
  start_period: 30s

services:
  site:
    <<: *museum
    command: ["serve", "--host", "0.0.0.0", "--port", "8000"]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/api/v1/health')"]
      start_period: 30s

  quick-worker:
    <<: *museum
    command: ["worker", "--queue", "quick", "--heartbeat", "/tmp/heartbeat"]
    healthcheck: *worker-health

  slow-worker:
    <<: *museum
    command: ["worker", "--queue", "slow", "--heartbeat", "/tmp/heartbeat"]
    healthcheck: *worker-health

  migrations:
    <<: *museum
    build: .
    pull_policy: build
    command: ["migrate"]
    restart: "no"
    depends_on:
      database: { condition: service_healthy }

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: museum
      POSTGRES_PASSWORD: ${MUSEUM_DATABASE_PASSWORD:?choose a database password}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "museum"]
      interval: 5s

  # Jobs live in the database, so Redis keeps nothing.
  broker:
    image: redis:8
    restart: unless-stopped
    command: ["redis-server", "--save", ""]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s

volumes:
  files:
  database:

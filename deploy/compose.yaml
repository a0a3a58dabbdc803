# Needs SLAMOPOLIS_URL and POSTGRES_PASSWORD, for example in deploy/.env. See docs/running.md.
name: slamopolis

x-slamopolis: &slamopolis
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  init: true
  environment:
    SLAMOPOLIS_URL: ${SLAMOPOLIS_URL:?the address that people will use}
    # Your proxy's requests arrive from Docker's gateway. Nobody else's do, as the port is on loopback alone.
    SLAMOPOLIS_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    DATABASE_URL: postgres://slamopolis:${POSTGRES_PASSWORD:?letters and digits}@postgresql/slamopolis
    REDIS_URL: redis://redis/0
    EMAIL_URL: ${EMAIL_URL:-}
  volumes: [data:/data]
  depends_on:
    postgresql: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *slamopolis
    command: [serve, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
  worker:
    <<: *slamopolis
    command: [worker]
  postgresql:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: slamopolis
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgresql:/var/lib/postgresql/data]
    healthcheck: {test: [CMD, pg_isready, -h, 127.0.0.1, -U, slamopolis], interval: 2s, retries: 30}
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # the queue is disposable: the database knows what is pending

volumes:
  data:
  postgresql:

# Two replicas that share PostgreSQL. Point a load balancer at ports 8080 and 8081.
name: tfresolve

x-replica: &replica
  extends: { file: service.yaml, service: tfresolve }
  environment:
    DATABASE_URL: postgres://tfresolve@postgres/tfresolve
    # Apart from the URL, where it would need escaping.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}
  depends_on:
    postgres: { condition: service_healthy }

services:
  tfresolve-1:
    <<: *replica
    ports: ["127.0.0.1:8080:8080"]

  tfresolve-2:
    <<: *replica
    ports: ["127.0.0.1:8081:8080"]

  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: tfresolve
      POSTGRES_PASSWORD: *password
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      # Over TCP, because the server that sets a new database up listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tfresolve]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:

# One service, with its database in a volume.
name: tfresolve

services:
  tfresolve:
    extends: { file: service.yaml, service: tfresolve }
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["data:/data"]

volumes:
  data:

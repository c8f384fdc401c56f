# What both deployments share. Further settings, such as TF_TOKEN_*, go in tfresolve.env beside this file.
services:
  tfresolve:
    build: ..
    env_file:
      - { path: tfresolve.env, required: false }
    environment:
      TFRESOLVE_API_TOKENS: ${TFRESOLVE_API_TOKENS:?make one with openssl rand -hex 32}
    restart: unless-stopped
    # Longer than a drain can take.
    stop_grace_period: 130s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

# One machine, for its own users. To reach it from others, see docs/deployment.md first.
services:
  patchface:
    build: .
    image: patchface
    pull_policy: build
    ports:
      - "127.0.0.1:8000:8000"
    environment:
      # Safe only because the port is published on loopback. Remove it if you change that.
      PATCHFACE_REQUIRE_KEYS: "false"
      # Other containers of this project may call http://patchface:8000.
      PATCHFACE_ALLOWED_HOSTS: patchface
    volumes:
      - data:/data
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:

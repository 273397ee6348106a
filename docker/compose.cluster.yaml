# Two API replicas behind Caddy, a worker, PostgreSQL and SeaweedFS. See docs/deployment.md.
name: patchface-cluster

x-store-key: &store-key
  AWS_ACCESS_KEY_ID: patchface
  AWS_SECRET_ACCESS_KEY: ${STORE_SECRET:?Set STORE_SECRET in docker/.env}

x-settings: &settings
  <<: *store-key
  AWS_ENDPOINT_URL: http://store:9000
  AWS_DEFAULT_REGION: us-east-1
  PATCHFACE_ARTIFACT_URL: s3://patchface/models
  PATCHFACE_DATABASE_URL: postgresql://patchface@database/patchface
  PGPASSWORD: ${DATABASE_PASSWORD:?Set DATABASE_PASSWORD in docker/.env}

x-patchface: &patchface
  build:
    context: ..
    args:
      EXTRAS: cluster
  depends_on:
    database:
      condition: service_healthy
    store-proxy:
      condition: service_started
  # The home is only a cache here. The image's own volume would outlive the container, with its
  # copies of models, where no erasure reaches.
  tmpfs: ["/data:uid=10001,mode=0700"]
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  proxy:
    image: caddy:2
    ports:
      - "127.0.0.1:8000:8000"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
    networks: [front]
    depends_on: [api]
    restart: unless-stopped

  api:
    <<: *patchface
    environment:
      <<: *settings
      PATCHFACE_RUN_JOBS: "false"
    networks: [front, back]
    deploy:
      replicas: 2

  worker:
    <<: *patchface
    command: [worker]
    environment: *settings
    networks: [back]
    healthcheck:
      disable: true  # The image's check calls HTTP, which a worker does not serve.

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: patchface
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    # By default, a failed statement is logged with its row, which may hold a name.
    command: [postgres, -c, log_error_verbosity=terse]
    volumes:
      - database:/var/lib/postgresql/data
    networks: [back]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=patchface]
      interval: 5s
      retries: 12
    restart: unless-stopped

  store:
    image: chrislusf/seaweedfs:4.18
    # Only its S3 port checks a key. Binding that one elsewhere would also open a gRPC port that
    # hands out admin rights, so all stay on the container's loopback, behind store-proxy.
    command:
      - server
      - -s3
      - -dir=/data
      - -ip=127.0.0.1
      - -s3.port.iceberg=0
      - -master.peers=none
      - -master.telemetry=false
      - -master.volumePreallocate=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=0
    environment: *store-key
    volumes:
      - store:/data
    networks: [back]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 5s
      retries: 12
    restart: unless-stopped

  store-proxy:
    image: caddy:2
    network_mode: service:store
    volumes:
      - ./store.Caddyfile:/etc/caddy/Caddyfile:ro
    depends_on:
      store:
        condition: service_healthy
        restart: true
    restart: unless-stopped

networks:
  front:
  back:
    internal: true

volumes:
  database:
  store:

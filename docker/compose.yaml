# FAULTLINE_ADMIN_TOKEN=$(openssl rand -hex 24) docker compose -f docker/compose.yaml up faultline
# Name faultline-cuda instead, to re-cluster on a GPU.

x-faultline: &faultline
  environment:
    FAULTLINE_ADMIN_TOKEN: ${FAULTLINE_ADMIN_TOKEN:?set it to a long random string}
    FAULTLINE_RECLUSTER_AT: "02:00"
  ports: ["127.0.0.1:8750:8750"]
  volumes: ["data:/data"]
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 5m

services:
  faultline:
    <<: *faultline
    build: {context: .., dockerfile: docker/Dockerfile}
  faultline-cuda:
    <<: *faultline
    profiles: [cuda]
    build: {context: .., dockerfile: docker/Dockerfile, args: {FLAVOUR: cuda}}
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

volumes:
  data:

# From the repository's root:
#   docker build -f docker/Dockerfile -t faultline .
#   docker build -f docker/Dockerfile -t faultline:cuda --build-arg FLAVOUR=cuda .
ARG FLAVOUR=cpu

FROM debian:12-slim AS cpu-builder
FROM debian:12-slim AS cpu-base

FROM nvidia/cuda:13.0.0-devel-ubuntu24.04 AS cuda-builder
# The CUDA runtime is linked in, and the container toolkit mounts the driver.
FROM ubuntu:24.04 AS cuda-base
ENV NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute

FROM ${FLAVOUR}-builder AS builder
COPY scripts/setup /source/scripts/setup
RUN /source/scripts/setup build package
COPY . /source
RUN /source/scripts/package /packages

FROM ${FLAVOUR}-base
RUN --mount=from=builder,source=/packages,target=/packages \
    --mount=source=docker/install,target=/install \
    /install /packages
USER 8750
WORKDIR /data
VOLUME /data
# It listens there only once it has a token: set FAULTLINE_ADMIN_TOKEN.
ENV FAULTLINE_LISTEN=0.0.0.0:8750
EXPOSE 8750
HEALTHCHECK CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8750/healthz"]
ENTRYPOINT ["faultline"]
CMD ["serve"]

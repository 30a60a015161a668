# From the top of a clone:
#   docker build -f containers/Dockerfile -t localhost/sixmascan:0.2.0 .
ARG BASE=docker.io/library/debian:bookworm-slim

FROM ${BASE} AS runtime
# LightGBM needs libgomp1. Nextflow needs ps, from procps, to trace a task.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        libgomp1 procps python3 \
    && rm -rf /var/lib/apt/lists/*

FROM runtime AS build
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3-pip
COPY . /src
# pip compiles the bytecode now; a read-only container would compile it again on every run.
RUN python3 -m venv --without-pip /opt/sixmascan \
    && python3 -m pip --python /opt/sixmascan/bin/python install --no-cache-dir \
        --constraint /src/containers/constraints.txt "/src[train]" \
    && install -D -m 644 -t /opt/sixmascan/share/doc /src/README.md /src/LICENSE

FROM runtime
ARG BASE
ARG HOMEPAGE=file:///opt/sixmascan/share/doc/README.md
LABEL base_image="${BASE}" \
      version="1" \
      software="sixmascan" \
      software.version="0.2.0" \
      about.summary="Scan a genome for DNA N6-methyladenine (6mA) sites" \
      about.home="${HOMEPAGE}" \
      about.documentation="${HOMEPAGE}" \
      about.license="SPDX:MIT" \
      about.license_file="/opt/sixmascan/share/doc/LICENSE" \
      about.tags="Epigenomics" \
      maintainer="The sixmascan developers"
COPY --from=build /opt/sixmascan /opt/sixmascan
# Apptainer mounts the user's home and passes their variables on. -I keeps their Python out.
RUN printf '#!/bin/sh\nexec /opt/sixmascan/bin/python -I -m sixmascan "$@"\n' \
        > /usr/local/bin/sixmascan \
    && chmod 755 /usr/local/bin/sixmascan \
    && useradd --uid 1000 --create-home biodocker \
    && install -d -o biodocker /data
USER 1000
WORKDIR /data
# No ENTRYPOINT: Galaxy and Nextflow start a shell of their own.
CMD ["sixmascan", "--help"]

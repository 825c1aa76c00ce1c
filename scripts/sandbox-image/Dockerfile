# The image for remote sandboxes: see docs/reference/sandbox-image.md.
# It copies no file and uses only FROM and RUN, so that every provider's builder takes it.
FROM docker.io/library/debian:12-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        ca-certificates fonts-wqy-microhei python-is-python3 python3 python3-pip \
    && rm -rf /var/lib/apt/lists/*

# The versions of scripts/requirements.txt. They go into the system's Python, since providers
# differ in the PATH that they give a command.
RUN python3 -m pip install --no-cache-dir --break-system-packages \
    contourpy==1.3.3 \
    cycler==0.12.1 \
    fonttools==4.69.1 \
    kiwisolver==1.5.1 \
    lark==1.3.1 \
    matplotlib==3.11.2 \
    mpmath==1.3.0 \
    numpy==2.4.6 \
    packaging==26.4 \
    pandas==3.1.2 \
    pillow==13.0.0 \
    pyparsing==3.3.4 \
    python-dateutil==4.0.0 \
    scipy==1.17.1 \
    sympy==1.14.0

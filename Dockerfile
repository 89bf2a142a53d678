# Every language and the grader, installed by the same steps as in CI.
#   docker build --platform linux/amd64 -t YOUR_NAME/eiplgrader .
FROM debian:12

RUN apt-get update -qq \
    && apt-get install -qq --no-install-recommends ca-certificates make python3 python3-venv \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/eiplgrader
COPY Makefile ./
COPY scripts/ scripts/
RUN make toolchains && rm -rf /var/lib/apt/lists/*

# Named one by one, so that no key and no student's work can end up in a public image.
COPY pyproject.toml README.md ./
COPY src/ src/
RUN PIP_NO_CACHE_DIR=1 make install && .venv/bin/python -m compileall -q src
ENV PATH=/opt/eiplgrader/.venv/bin:$PATH LANG=C.UTF-8

# --build-arg EMBEDDED_MODEL=yes stores the embedded model, for grading with no network.
ARG EMBEDDED_MODEL=no
RUN if [ "$EMBEDDED_MODEL" = yes ]; then \
        python -c 'from eiplgrader.models import open_model; open_model("local").prepare()'; \
    fi

WORKDIR /course
CMD ["eiplgrader", "--help"]

#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
cd "$root/source"

apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
    python3-venv libseccomp2 {{ packages | join(" ") }}

# The base image's Python may be older than 3.11, in which case uv fetches a newer one.
python3 -m venv "$root/uv"
"$root/uv/bin/pip" install --quiet uv
"$root/uv/bin/uv" venv --quiet --python '>=3.11,<3.14' "$root/venv"
"$root/uv/bin/uv" pip install --quiet --no-cache --compile-bytecode --python "$root/venv" ./{{ wheel }}

# A missing sandbox or a compiler that is too old fails the build, before any student submits.
"$root/venv/bin/eiplgrader" doctor {{ languages | join(" ") }}{{ "" if settings.sandbox else " --no-sandbox" }}
{% if settings.embedded %}

"$root/venv/bin/python" - <<'PYTHON'
import json, pathlib
from eiplgrader.models import open_model

open_model(json.loads(pathlib.Path("settings.json").read_bytes())["model"]).prepare()
PYTHON
{% endif %}

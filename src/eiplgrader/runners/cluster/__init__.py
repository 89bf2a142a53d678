"""Runs programs on other machines, through Celery and Redis. It needs the `cluster` extra."""

from importlib.util import find_spec

from eiplgrader.errors import ConfigurationError

if not (find_spec("celery") and find_spec("redis")):
    raise ConfigurationError(
        "A broker needs the cluster extra. In the project's folder, run: pip install '.[cluster]'"
    )

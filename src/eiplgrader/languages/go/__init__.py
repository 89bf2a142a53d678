"""Go."""

from eiplgrader.languages.go.adapter import GoAdapter
from eiplgrader.languages.go.executor import GoExecutor

LANGUAGE = (GoAdapter, GoExecutor)

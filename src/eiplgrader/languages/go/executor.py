"""Building and running Go programs."""

from eiplgrader.languages.go.adapter import GoAdapter
from eiplgrader.languages.sandboxed import CompiledLanguageExecutor


class GoExecutor(CompiledLanguageExecutor):
    adapter = GoAdapter()

"""Building and running Java programs."""

from eiplgrader.languages.java.adapter import JavaAdapter
from eiplgrader.languages.sandboxed import CompiledLanguageExecutor


class JavaExecutor(CompiledLanguageExecutor):
    adapter = JavaAdapter()

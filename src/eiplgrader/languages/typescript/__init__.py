"""TypeScript, which is transpiled without type checks and then run as JavaScript."""

from eiplgrader.languages.typescript.adapter import TypeScriptAdapter
from eiplgrader.languages.typescript.executor import TypeScriptExecutor

LANGUAGE = (TypeScriptAdapter, TypeScriptExecutor)

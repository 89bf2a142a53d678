"""JavaScript, run by Node.js."""

from eiplgrader.languages.javascript.adapter import JavaScriptAdapter
from eiplgrader.languages.javascript.executor import JavaScriptExecutor

LANGUAGE = (JavaScriptAdapter, JavaScriptExecutor)

"""Java."""

from eiplgrader.languages.java.adapter import JavaAdapter
from eiplgrader.languages.java.executor import JavaExecutor

LANGUAGE = (JavaAdapter, JavaExecutor)

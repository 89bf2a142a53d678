"""C, compiled by GCC."""

from eiplgrader.languages.c.adapter import CAdapter
from eiplgrader.languages.c.executor import CExecutor

LANGUAGE = (CAdapter, CExecutor)

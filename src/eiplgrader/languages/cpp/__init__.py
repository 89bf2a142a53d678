"""C++, compiled by GCC."""

from eiplgrader.languages.cpp.adapter import CppAdapter
from eiplgrader.languages.cpp.executor import CppExecutor

LANGUAGE = (CppAdapter, CppExecutor)

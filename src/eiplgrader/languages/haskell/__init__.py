"""Haskell."""

from eiplgrader.languages.haskell.adapter import HaskellAdapter
from eiplgrader.languages.sandboxed import CompiledLanguageExecutor

LANGUAGE = (HaskellAdapter, CompiledLanguageExecutor)

"""Haskell, compiled by a warm GHC and run in a prebuilt host."""

from eiplgrader.languages.haskell.adapter import HaskellAdapter
from eiplgrader.languages.haskell.executor import HaskellExecutor

LANGUAGE = (HaskellAdapter, HaskellExecutor)

"""Rust."""

from eiplgrader.languages.rust.adapter import RustAdapter
from eiplgrader.languages.sandboxed import CompiledLanguageExecutor

LANGUAGE = (RustAdapter, CompiledLanguageExecutor)

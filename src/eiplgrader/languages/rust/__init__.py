"""Rust, compiled to a small shared library that a prebuilt host loads."""

from eiplgrader.languages.rust.adapter import RustAdapter
from eiplgrader.languages.rust.executor import RustExecutor

LANGUAGE = (RustAdapter, RustExecutor)

"""Languages: their base classes, their registry, and one folder for each built-in one."""

from eiplgrader.languages.adapter import LanguageAdapter, LanguageConfig, StandardAdapter
from eiplgrader.languages.executor import LanguageExecutor
from eiplgrader.languages.registry import LanguageRegistry, language_registry
from eiplgrader.languages.sandboxed import CompiledLanguageExecutor, InterpretedLanguageExecutor

__all__ = [
    "CompiledLanguageExecutor",
    "InterpretedLanguageExecutor",
    "LanguageAdapter",
    "LanguageConfig",
    "LanguageExecutor",
    "LanguageRegistry",
    "StandardAdapter",
    "language_registry",
]

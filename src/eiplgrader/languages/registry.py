"""Finding a language by name. Built-in ones load through entry points, as plug-ins do."""

from eiplgrader.errors import InvalidValueError
from eiplgrader.languages.adapter import LanguageAdapter
from eiplgrader.languages.executor import LanguageExecutor
from eiplgrader.languages.sandboxed import SandboxedExecutor
from eiplgrader.plugins import Plugins

Language = tuple[type[LanguageAdapter], type[LanguageExecutor]]


def _checked(language: Language) -> Language:
    adapter, executor = language
    for kind, base in ((adapter, LanguageAdapter), (executor, LanguageExecutor)):
        if not (isinstance(kind, type) and issubclass(kind, base)):
            raise InvalidValueError(f"{kind!r} is not a subclass of {base.__name__}")
        if unwritten := sorted(kind.__abstractmethods__):
            raise InvalidValueError(f"{kind.__name__} must define {', '.join(unwritten)}")
    adapter().get_config()
    return adapter, executor


class LanguageRegistry:
    def __init__(self) -> None:
        self._plugins = Plugins("eiplgrader.languages", _checked)

    def register(
        self, name: str, adapter: type[LanguageAdapter], executor: type[LanguageExecutor]
    ) -> None:
        self._plugins.register(name, (adapter, executor))

    def get_adapter(self, language: str) -> LanguageAdapter:
        return self.classes(language)[0]()

    def get_executor(self, language: str, sandbox: bool = True) -> LanguageExecutor:
        """A new executor, which is the caller's to clean up."""
        adapter, kind = self.classes(language)
        executor = kind()
        if isinstance(executor, SandboxedExecutor):
            executor.adapter, executor.sandbox = adapter(), sandbox
        return executor

    def canonical_name(self, language: str) -> str:
        """The name that it is registered under, which a borrowed adapter would not know."""
        return self._find(language)[0]

    def list_languages(self) -> list[str]:
        """The languages that load; each broken plug-in is named in the log."""
        return list(self._plugins.working())

    def installed_names(self) -> list[str]:
        """Every name, broken plug-ins' too, without loading any."""
        return self._plugins.names()

    def classes(self, language: str) -> Language:
        return self._find(language)[1]

    def _find(self, language: str) -> tuple[str, Language]:
        """By name or alias, in any letter case."""
        name = str(language).strip().lower()
        if found := self._plugins.get(name):
            return name, found
        working = self._plugins.working()
        for registered, found in working.items():
            config = found[0]().get_config()
            if name in config.aliases and registered == config.name.lower():
                return registered, found
        raise InvalidValueError(
            f"Unsupported language: {language}. Choose from {', '.join(working)}"
        )


language_registry = LanguageRegistry()

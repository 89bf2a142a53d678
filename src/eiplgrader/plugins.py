"""Named things, such as languages and providers, that load from entry points on first use."""

import logging
import threading
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from eiplgrader.errors import ConfigurationError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

logger = logging.getLogger(__name__)
T = TypeVar("T")


class Plugins(Generic[T]):
    """One entry-point group. `check` returns what was loaded, or raises if it is unfit."""

    def __init__(self, group: str, check: Callable[[Any], T]) -> None:
        self._group, self._check = group, check
        self._loaded: dict[str, T] = {}
        self._lock = threading.RLock()

    @cached_property
    def _entry_points(self) -> "dict[str, EntryPoint]":
        from importlib.metadata import entry_points

        return {point.name.lower(): point for point in entry_points(group=self._group)}

    def register(self, name: str, plugin: T) -> None:
        self._loaded[name.lower()] = self._check(plugin)

    def names(self) -> list[str]:
        return sorted({*self._loaded, *self._entry_points})

    def get(self, name: str) -> T | None:
        """None for an unknown name; a broken plug-in raises an error that names it."""
        name = name.lower()
        if name in self._loaded:
            return self._loaded[name]
        with self._lock:
            point = self._entry_points.get(name)
            if point is None:
                return None
            try:
                self.register(name, point.load())
            except (Exception, SystemExit) as error:
                raise ConfigurationError(
                    f"The plug-in '{name}' ({point.value}) is broken: {error}"
                ) from error
            return self._loaded[name]

    def working(self) -> dict[str, T]:
        """Load them all, naming each broken one in the log and leaving it out."""
        for name in self.names():
            try:
                self.get(name)
            except ConfigurationError as error:
                logger.warning("%s", error)
        return dict(sorted(self._loaded.items()))

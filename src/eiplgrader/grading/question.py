"""A question, as its file states it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from eiplgrader.cache.keys import digest
from eiplgrader.store.records import QuestionRecord
from eiplgrader.values import wire

if TYPE_CHECKING:
    from eiplgrader.languages.syntax import Signature


@dataclass(frozen=True)
class WrittenTest:
    """A test case's keys, with the types filled in. `expected` may still be absent."""

    fields: Mapping[str, Any]
    line: int | None = None


@dataclass(frozen=True)
class Samples:
    correct: tuple[str, ...] = ()
    incorrect: tuple[str, ...] = ()
    line_by_line: tuple[str, ...] = ()


@dataclass(frozen=True)
class Serving:
    """How the server takes answers. No grade depends on it."""

    attempts: int | None = None
    exam: bool = False
    closed: bool = False


@dataclass(frozen=True)
class Question:
    id: str
    path: Path
    title: str
    code: str
    signature: "Signature"
    tests: tuple[WrittenTest, ...]
    language: str = "python"
    function_name: str = "foo"
    kind: Literal["explain", "name"] = "explain"
    points: float = 1
    assumptions: str = ""
    samples: Samples = Samples()
    requires: str | None = None
    variants: int = 3
    high_level: bool = True
    max_segments: int = 2
    serving: Serving = Serving()

    @property
    def judges_level(self) -> bool:
        return self.high_level and self.kind == "explain"

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the question's content, wherever and however its file is laid out."""
        tests = wire.dumps([dict(test.fields) for test in self.tests])
        return digest(replace(self, path=Path(), tests=(), serving=Serving()), tests)

    def record(self) -> QuestionRecord:
        return QuestionRecord(
            id=self.id,
            title=self.title,
            language=self.language,
            kind=self.kind,
            code=self.code,
            assumptions=self.assumptions,
            points=self.points,
        )

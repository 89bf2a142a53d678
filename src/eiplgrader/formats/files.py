"""Write files that hold students' work: whole or not at all, and for their owner alone."""

import csv
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

_FORMULA = re.compile(r"(?!-\Z)\s*[-=+@＝＋－＠]|[\t\r]")


@contextmanager
def replacing(path: Path, *, binary: bool = False, mode: int = 0o600) -> Iterator[IO[Any]]:
    """A file that takes the place of `path` once it is complete."""
    try:
        descriptor, name = tempfile.mkstemp(".part", f".{path.name}.", path.parent)
    except OSError as error:
        error.filename = str(path)  # the user has never heard of the temporary name
        raise
    text: dict[str, Any] = {"encoding": "utf-8", "errors": "replace", "newline": ""}
    try:
        with os.fdopen(descriptor, "wb") if binary else os.fdopen(descriptor, "w", **text) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        Path(name).chmod(mode)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def remove_unfinished(path: Path) -> None:
    """Delete what a killed process left of its attempts to replace `path`."""
    for leftover in path.parent.glob(f".{path.name}.*.part"):
        leftover.unlink(missing_ok=True)


Cell = str | float | None


def write_sheet(file: IO[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Write CSV in which no text runs as a spreadsheet formula."""
    csv.writer(file).writerows([_inert(cell) for cell in row] for row in rows)


def _number(value: float) -> str:
    return f"{value:.5f}".rstrip("0").rstrip(".")


def _inert(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else _number(cell)
    cell = cell.replace("\0", "\ufffd")
    return f"'{cell}" if _FORMULA.match(cell) else cell

"""Progress on stderr: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from eiplgrader.cli.terminal import warn

_SECONDS_BETWEEN_LINES = 15


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[..., None]]:
    """Gives a function to call once for each finished item."""
    if not total or not sys.stderr.isatty():
        yield _logged(label, total)
        return
    from rich import progress as bars
    from rich.console import Console

    columns = label, bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeElapsedColumn()
    with bars.Progress(*columns, console=Console(stderr=True), refresh_per_second=4) as bar:
        task = bar.add_task(label, total=total)
        yield lambda *_: bar.advance(task)


def _logged(label: str, total: int) -> Callable[..., None]:
    done, last_line = 0, time.monotonic()

    def advance(*_: object) -> None:
        nonlocal done, last_line
        done += 1
        if done == total or time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            warn(f"{label}: {done:,} of {total:,}")
            last_line = time.monotonic()

    return advance

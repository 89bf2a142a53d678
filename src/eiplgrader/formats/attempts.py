"""Put one student's attempts at a question in order."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cached_property

from eiplgrader.formats.layouts import Layout
from eiplgrader.formats.tables import Row

_DAY_AND_MONTH = re.compile(r"\s*(\d\d?)([-/.])(\d\d?)[-/.]\d")
_ADVICE = "or count the row that comes last with --attempt last-row"


class AttemptOrder:
    """By the attempt's number, else by its time, else by its place in the file."""

    def __init__(self, layout: Layout, rows: Sequence[Row]) -> None:
        self._layout, self._rows = layout, rows

    def pick(self, attempts: Sequence[Row], *, latest: bool) -> Row:
        layout, choose = self._layout, max if latest else min
        if layout.attempt is not None:
            return choose(attempts, key=lambda row: (self._number(row), row.line))
        if layout.time is None:
            return attempts[-1 if latest else 0]
        picks = [
            choose((self._time(row, day_first), row.line, row) for row in attempts)[-1]
            for day_first in self._day_first
        ]
        if picks[0] is not picks[-1]:
            raise layout.error(
                picks[0],
                f"the order of this attempt and line {picks[-1].line}'s depends on whether "
                f"{picks[0].cells[layout.time]!r} starts with the day or the month; "
                f"write the dates as 2026-10-05, {_ADVICE}",
            )
        return picks[0]

    @cached_property
    def _day_first(self) -> tuple[bool, ...]:
        """The readings of 5/10/2026 that the whole column leaves open."""
        for row in self._rows:
            if date := _DAY_AND_MONTH.match(row.cells[self._layout.time or 0]):
                if int(date[1]) > 12 or date[2] == ".":
                    return (True,)
                if int(date[3]) > 12:
                    return (False,)
        return (False, True)

    def _number(self, row: Row) -> float:
        cell = row.cells[self._layout.attempt or 0].strip()
        if not (number := re.fullmatch(r"(\d+)([.,]0+)?", cell)):
            cause = f"the attempt {cell!r} is not a whole number; mend it, {_ADVICE}"
            raise self._layout.error(row, cause)
        return float(number[1])

    def _time(self, row: Row, day_first: bool) -> datetime:
        from dateutil import parser

        cell = row.cells[self._layout.time or 0].strip()
        # One file has one time zone, and its abbreviation means little to a parser.
        text = re.sub(r"\s+(?![AP]M$)[A-Z]{2,5}$", "", cell)
        try:
            day_first = day_first and bool(_DAY_AND_MONTH.match(text))
            time = parser.parse(text, default=datetime.min, dayfirst=day_first)
            if time.year == datetime.min.year:  # such as 02:11.0, as a spreadsheet may save it
                raise ValueError("no date")
            return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        except (ValueError, ArithmeticError) as error:
            cause = f"cannot read the time {cell!r}; write it as 2026-10-05 14:02, {_ADVICE}"
            raise self._layout.error(row, cause) from error

"""Read a class's roster: a plain list, Canvas's gradebook or Moodle's participants."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from eiplgrader.errors import InputError
from eiplgrader.formats.layouts import Layout, Plain, Slot
from eiplgrader.formats.responses import read_student
from eiplgrader.formats.tables import Row, fold, read_table
from eiplgrader.store.links import Holder, Role


class _Roster(Layout):
    student_headings: Sequence[str] = (*Plain.student_headings, "uid", "id number")

    def find_slots(self) -> list[Slot]:
        return []

    def names_a_student(self, row: Row) -> bool:
        return True


class _CanvasGradebook(_Roster):
    student_headings = ("id",)
    kept: ClassVar = {
        **Layout.kept,
        "name": ("student",),
        "canvasid": ("id",),
        "username": ("sis login id",),
    }

    def names_a_student(self, row: Row) -> bool:
        """The rows under the header, such as "Points Possible", have no id."""
        return bool(row.cells[self.student or 0].strip())


def read_roster(path: Path, student_column: str | None = None) -> list[Holder]:
    wanted = [student_column] if student_column else _Roster.student_headings
    table = read_table(
        path,
        lambda headings: any(fold(name) in headings for name in wanted),
        f"a column named {student_column or 'student, email, username or id'}",
    )
    is_canvas = {"student", "id", "sisloginid"} <= set(table.folded)
    layout = (_CanvasGradebook if is_canvas else _Roster)(table, student_column, None)
    holders: dict[str, Holder] = {}
    for row in filter(layout.names_a_student, table.rows):
        holder = Holder(Role.STUDENT, read_student(layout, row), layout.details(row))
        # One student may be listed in two sections, but two students must not share a link.
        first = holders.setdefault(holder.student, holder)
        if any(first.details.get(key) != holder.details.get(key) for key in ("name", "email")):
            raise layout.error(row, f"an earlier row gives {holder.student!r} to someone else")
    if not holders:
        raise InputError(path, None, "the roster has no students")
    return list(holders.values())

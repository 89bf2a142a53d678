"""Find the student or the grade that a command's arguments name."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from eiplgrader.errors import InvalidValueError

if TYPE_CHECKING:
    from eiplgrader.store import Store
    from eiplgrader.store.links import Holder
    from eiplgrader.store.records import Grade, Response

_OTHER_NAMES = ("name", "email", "username", "sisid", "idnumber")


def add_folder_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="the class's folder")


def add_student_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("student", metavar="STUDENT", help="an id, full name or email address")


def find_student(store: "Store", typed: str) -> str:
    if next(store.grades(student=typed, evidence=False), None):
        return typed
    found = only_student(typed, (grade.response for grade in store.grades(evidence=False)))
    if found is None:
        raise InvalidValueError(f"{store.folder} has no answers from the student {typed!r}.")
    return found


def only_student(typed: str, people: Iterable["Response | Holder"]) -> str | None:
    """The id of the one student who goes by that id, name or address."""
    from eiplgrader.formats.tables import quoted

    wanted, found = typed.strip().casefold(), set()
    for person in people:
        names = [person.student, *(person.details.get(key) for key in _OTHER_NAMES)]
        if wanted in (name.casefold() for name in names if name):
            found.add(person.student)
    if len(found) > 1:
        raise InvalidValueError(f"{typed!r} fits the students {quoted(sorted(found))}. Give one.")
    return found.pop() if found else None


def find_grades(store: "Store", student: str, question: str | None) -> list["Grade"]:
    """One student's grade for a question, or for every question."""
    from eiplgrader.formats.matching import named_question
    from eiplgrader.formats.tables import quoted

    grades = {g.response.question: g for g in store.grades(student=find_student(store, student))}
    if question is None:
        return list(grades.values())
    titles = {name: record.title for name, record in store.questions().items()}
    if (name := named_question(question, titles)) not in grades:
        raise InvalidValueError(
            f"{student!r} has no answer to {question!r}, only to {quoted(list(grades))}."
        )
    return [grades[name]]

"""Find the student or the grade that a command's arguments name."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from eiplgrader.errors import InvalidValueError

if TYPE_CHECKING:
    from eiplgrader.store import Store
    from eiplgrader.store.records import Grade

_OTHER_NAMES = ("name", "email", "username", "sisid", "idnumber")


def add_folder_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="the folder of a graded class")


def add_student_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("student", metavar="STUDENT", help="an id, full name or email address")


def find_student(store: "Store", typed: str) -> str:
    from eiplgrader.formats.tables import quoted

    if next(store.grades(student=typed, evidence=False), None):
        return typed
    wanted, found = typed.strip().casefold(), set()
    for grade in store.grades(evidence=False):
        response = grade.response
        names = [response.student, *(response.details.get(key) for key in _OTHER_NAMES)]
        if wanted in (name.casefold() for name in names if name):
            found.add(response.student)
    if len(found) > 1:
        raise InvalidValueError(f"{typed!r} fits the students {quoted(sorted(found))}. Give one.")
    if not found:
        raise InvalidValueError(f"{store.folder} has no answers from the student {typed!r}.")
    return found.pop()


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

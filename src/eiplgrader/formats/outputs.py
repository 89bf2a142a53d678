"""The files that a graded class's folder holds beside its store."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from filelock import FileLock

from eiplgrader.errors import InputError
from eiplgrader.formats.files import remove_unfinished, replacing, write_sheet
from eiplgrader.formats.gradebooks import GRADEBOOKS, Exported
from eiplgrader.formats.report import write_report
from eiplgrader.store import Store
from eiplgrader.store.store import FILE_NAME

WOULD_REPLACE = "the grades would replace it. Choose another folder for the class."
_EXPORTED = "gradebooks"
_COLUMNS = ("student", "question", "response", "verdict", "reason", "score", "feedback")
_STAFF_COLUMNS = ("points", "name", "note", "override_time")


def write_grades_csv(store: Store, file: IO[str]) -> None:
    columns = _COLUMNS + _STAFF_COLUMNS
    write_sheet(file, [columns])
    write_sheet(file, ([record[name] for name in columns] for record in _records(store)))


def write_grades_jsonl(store: Store, file: IO[str]) -> None:
    # Escaped, since many programs also end a line at U+2028 and U+0085.
    file.writelines(f"{json.dumps(record)}\n" for record in _records(store))


OUTPUTS = {
    "grades.csv": write_grades_csv,
    "grades.jsonl": write_grades_jsonl,
    "report.html": write_report,
}


def start_class(folder: Path | None) -> Store:
    """The folder's store, which is made if need be, but not beside files that it would replace."""
    if folder and not (folder / FILE_NAME).exists():
        if folder.is_file():
            raise InputError(folder, None, "this is a file, and a class needs a folder")
        for path in (folder / name for name in OUTPUTS):
            if path.exists():
                raise InputError(path, None, WOULD_REPLACE)
    return Store(folder, create=True)


def write_outputs(store: Store, folder: Path) -> None:
    """Bring the folder up to date, with any gradebooks that were exported into it."""
    with _sole_writer(folder):
        for name, write in OUTPUTS.items():
            remove_unfinished(folder / name)
            with replacing(folder / name) as file:
                write(store, file)
        for system, total in (store.setting(_EXPORTED) or {}).items():
            path = gradebook_path(folder, system)
            remove_unfinished(path)
            if path.exists():
                with replacing(path) as file:
                    GRADEBOOKS[system](store, file, total)


def gradebook_path(folder: Path, system: str) -> Path:
    return folder / f"gradebook-{system}.csv"


def export_gradebook(store: Store, folder: Path, system: str, total: str | None) -> Exported:
    with _sole_writer(folder), replacing(gradebook_path(folder, system)) as file:
        exported = GRADEBOOKS[system](store, file, total)
        store.set_setting(_EXPORTED, (store.setting(_EXPORTED) or {}) | {system: total})
    return exported


def _sole_writer(folder: Path) -> FileLock:
    """With one writer at a time, the last files written show the latest grades."""
    return FileLock(folder / ".outputs.lock")


def _records(store: Store) -> Iterator[dict[str, Any]]:
    for grade in store.grades(evidence=False):
        response = grade.response
        yield {
            "student": response.student,
            "question": response.question,
            "response": response.text,
            "verdict": grade.verdict,
            "reason": grade.reason,
            "score": grade.score,
            "feedback": grade.feedback,
            "points": grade.points,
            "name": response.details.get("name", ""),
            "note": (grade.override or grade.assessment).note,
            "override_time": grade.override.time if grade.override else None,
            "details": response.details,
        }

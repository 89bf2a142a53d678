"""The staff-only part of a bundle: its questions, its model, and how that model did on them."""

import json
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import urlsplit

from eiplgrader.errors import InputError, InvalidValueError
from eiplgrader.grading.grader import Grader
from eiplgrader.grading.policy import IN_REVIEW
from eiplgrader.grading.question import Question
from eiplgrader.grading.question_file import read_questions
from eiplgrader.store import Store
from eiplgrader.store.records import Grade, Response
from eiplgrader.store.store import FILE_NAME

KEY_FILE = ".env"
_QUESTIONS, _SETTINGS = "questions", "settings.json"
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
# However they are escaped, results stay far below PrairieLearn's limit of 1 MB.
_LONGEST_PART = 5_000

Files = dict[str, bytes]


@dataclass(frozen=True)
class Settings:
    model: str
    base_url: str | None
    sandbox: bool

    def open_grader(self, store: Store) -> Grader:
        return Grader.open(self.model, self.base_url, sandbox=self.sandbox, store=store)

    @property
    def embedded(self) -> bool:
        return self.model.startswith("local/")


@dataclass(frozen=True)
class Kit:
    questions: list[Question]
    settings: Settings
    files: Files
    notes: list[str]


def make_kit(questions: list[Question], grader: Grader, *, sandbox: bool, with_key: bool) -> Kit:
    """Qualify the model now, so that every student is graded on the same footing.

    The grader's store goes into the kit, so it must hold no student's work.
    """
    model, notes = grader.model, []
    if (model.base_url or "").rstrip("/") != model.endpoint:
        raise InvalidValueError("A bundle's base URL cannot hold a password or a query.")
    grader.verify(questions)
    for question in questions:
        qualification = grader.qualify(question)
        if not qualification.trust_passes:
            cause = f"no answer could earn the mark. {qualification.doubt_of_passes}"
            raise InputError(question.path, None, cause)
        notes += [f"{question.id}: {note}" for note in qualification.notes]

    settings = Settings(model.name, model.base_url, sandbox)
    files = {f"{_QUESTIONS}/{each.path.name}": each.path.read_bytes() for each in questions}
    files[_SETTINGS] = json.dumps(asdict(settings), indent=2).encode()
    with tempfile.TemporaryDirectory() as folder:
        grader.store.database.query("VACUUM INTO ?", [str(copy := Path(folder, FILE_NAME))])
        files[FILE_NAME] = copy.read_bytes()
    variable = getattr(model, "key_variable", None)
    if with_key:
        if not (variable and model.api_key):
            raise InvalidValueError(f"There is no key for {model.name} to include.")
        files[KEY_FILE] = f"{variable}={json.dumps(model.api_key)}\n".encode()
    elif variable and model.api_key:
        notes.append(f"The bundle holds no {variable}. To put it in, add --include-key.")
    if settings.embedded:
        notes.append("The embedded model may not fit in the platform's memory. See --model.")
    elif urlsplit(model.base_url or "").hostname in _THIS_MACHINE:
        notes.append(f"The platform cannot reach {model.base_url}, which is on this machine.")
    return Kit(questions, settings, files, notes)


def holds_kit(folder: Path) -> bool:
    return (folder / _SETTINGS).exists()


def remove_leftovers(folder: Path, contents: Kit) -> None:
    """An earlier kit's key would otherwise be sent to this one's server."""
    for path in [folder / KEY_FILE, *(folder / _QUESTIONS).iterdir()]:
        if path.relative_to(folder).as_posix() not in contents.files:
            path.unlink(missing_ok=True)


def kit_questions(folder: Path) -> dict[str, Question]:
    return read_questions(folder / _QUESTIONS)


def grade_answers(
    folder: Path, questions: Mapping[str, Question], answers: Mapping[str, str]
) -> dict[str, Grade]:
    settings = Settings(**json.loads((folder / _SETTINGS).read_bytes()))
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copyfile(folder / FILE_NAME, Path(scratch, FILE_NAME))
        with Store(Path(scratch)) as store, settings.open_grader(store) as grader:
            futures = {name: grader.submit(questions[name], text) for name, text in answers.items()}
            return {
                name: Grade(
                    Response("", name, answers[name]), each.result(), questions[name].points
                )
                for name, each in futures.items()
            }


def student_feedback(grade: Grade) -> str:
    """Each platform has its own words for what becomes of an undecided answer."""
    return _clip(grade.feedback.removesuffix(IN_REVIEW))


def student_code(grade: Grade) -> str:
    shown = grade.assessment.evidence.shown_variant
    if shown is None or grade.score is None:
        return ""
    return f"Code written from your answer:\n\n{_clip(shown.code)}"


def staff_note(grade: Grade) -> str:
    return _clip(f"{grade.verdict} ({grade.reason}). {grade.assessment.note}".strip())


def _clip(text: str) -> str:
    return text if len(text) <= _LONGEST_PART else f"{text[:_LONGEST_PART]}…"


def render(template: str, **values: object) -> bytes:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    return templates.get_template(template).render(values).encode()

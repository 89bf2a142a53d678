"""A PrairieLearn question with an external grader."""

import html
import json
import uuid
from pathlib import Path
from typing import Any

from eiplgrader.errors import InputError
from eiplgrader.formats.files import replacing
from eiplgrader.formats.gradebooks import earned_share
from eiplgrader.formats.layouts import ANSWER_FIELD
from eiplgrader.formats.platforms import kit
from eiplgrader.store.records import Verdict

_HEADING = "Explain in Plain Language"
_TIMEOUT = 600  # the most that PrairieLearn allows; the entry script stops a little sooner
_NO_ATTEMPT_USED = "No attempt was used."
_UNDECIDED = "The grader could not decide on this answer. Try saying it another way."
_FAULT = "The grader failed, through no fault of yours. Try again, and tell staff if it persists."


def write_bundle(contents: kit.Kit, folder: Path, image: str) -> None:
    """`folder` becomes the question's own. Students are never served what is in `tests`."""
    [question] = contents.questions
    if (folder / "question.html").exists() and not kit.holds_kit(folder / "tests"):
        raise InputError(folder, None, "another question is here; move it, or choose another --out")
    info = _earlier_info(folder / "info.json")
    # Students see the title, and the question's own may give the answer away.
    info = {"uuid": str(uuid.uuid4()), "title": _HEADING, "topic": _HEADING} | info
    info |= {
        "type": "v3",
        "singleVariant": True,
        "showCorrectAnswer": False,
        "gradingMethod": "External",
        "externalGradingOptions": {
            **info.get("externalGradingOptions", {}),
            "image": image,
            "entrypoint": "/grade/tests/run.sh",
            "timeout": _TIMEOUT,
            "enableNetworking": not contents.settings.embedded,
        },
    }
    # PrairieLearn fills the page in as a Mustache template, so a brace must not reach it.
    assumptions = html.escape(question.assumptions).replace("{", "&#123;")
    page = kit.render(
        "prairielearn/question.html", question=question, assumptions=assumptions, field=ANSWER_FIELD
    )
    files = {
        # First, so that a run that is cut short leaves a folder that is known to be ours.
        **{f"tests/{name}": data for name, data in contents.files.items()},
        "info.json": f"{json.dumps(info, indent=2)}\n".encode(),
        "question.html": page,
        "function.txt": question.code.encode(),
        "tests/run.sh": kit.render("prairielearn/run.sh", seconds=_TIMEOUT - 30),
        "tests/fault.json": json.dumps(_ungradable(_FAULT)).encode(),
    }
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        mode = {kit.KEY_FILE: 0o600, "run.sh": 0o755}.get(path.name, 0o644)
        with replacing(path, binary=True, mode=mode) as file:
            file.write(data)
    kit.remove_leftovers(folder / "tests", contents)


def grade(root: Path) -> dict[str, Any]:
    questions = kit.kit_questions(root / "tests")
    [name] = questions
    submitted = json.loads((root / "data" / "data.json").read_bytes())["submitted_answers"]
    answers = {name: submitted[ANSWER_FIELD] or ""}
    result = kit.grade_answers(root / "tests", questions, answers)[name]
    print(json.dumps(kit.staff_note(result)))
    if result.verdict is Verdict.ERROR:
        return _ungradable(_FAULT)
    if result.verdict is Verdict.REVIEW:
        return _ungradable(f"{_UNDECIDED} {kit.student_feedback(result)}".strip())
    # The results element escapes HTML itself, but turns terminal codes into colours and links.
    return {
        "gradable": True,
        "score": earned_share(result),
        "message": kit.student_feedback(result).replace("\x1b", "\\x1b"),
        "output": kit.student_code(result).replace("\x1b", "\\x1b"),
    }


def _ungradable(message: str) -> dict[str, Any]:
    return {"gradable": False, "format_errors": [f"{message} {_NO_ATTEMPT_USED}"]}


def _earlier_info(path: Path) -> dict[str, Any]:
    """Bundling again keeps the question's UUID, and whatever the instructor has added."""
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise InputError(path, None, "not a JSON object; mend it or remove it") from error

"""A Gradescope autograder, for one question or several."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from eiplgrader.errors import InputError
from eiplgrader.formats.files import replacing
from eiplgrader.formats.matching import named_question
from eiplgrader.formats.platforms import kit
from eiplgrader.formats.platforms.wheel import build_wheel, zipped
from eiplgrader.formats.tables import decode
from eiplgrader.grading.question import Question
from eiplgrader.store.records import Grade, Verdict
from eiplgrader.user_files import read_bytes

STAFF_TAG = "needs-staff-review"
_SECONDS = 570  # at its default of 600, Gradescope stops the grader and gives a zero
_LARGEST_ANSWER = 1_000_000
_SUFFIXES = ("", ".txt", ".md", ".text")
_FORMATS = {"output_format": "text", "test_output_format": "text", "stdout_visibility": "hidden"}
_PACKAGES = {
    "c": ["gcc", "libc6-dev"],
    "cpp": ["g++"],
    "go": ["golang-go"],
    "haskell": ["ghc"],
    "java": ["openjdk-17-jdk-headless"],
    "javascript": ["nodejs"],
    "rust": ["rustc"],
    "typescript": ["nodejs", "node-typescript"],
}


def write_bundle(contents: kit.Kit, path: Path) -> None:
    """Students can read no part of the zip."""
    wheel_name, wheel = build_wheel()
    languages = sorted({question.language for question in contents.questions})
    packages = sorted({name for language in languages for name in _PACKAGES.get(language, [])})
    fault = [
        _for_staff(each, "The grader failed, through no fault of yours.")
        for each in contents.questions
    ]
    files = {
        **contents.files,
        wheel_name: wheel,
        "fault.json": json.dumps(_results(fault)).encode(),
        "run_autograder": kit.render("gradescope/run_autograder", seconds=_SECONDS),
        "setup.sh": kit.render(
            "gradescope/setup.sh",
            wheel=wheel_name,
            languages=languages,
            packages=packages,
            settings=contents.settings,
        ),
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, binary=True) as file:
        file.write(zipped(files))


def grade(root: Path) -> dict[str, Any]:
    questions = kit.kit_questions(root / "source")
    files = [
        path
        for path in sorted((root / "submission").rglob("*"))
        if path.is_file()
        and not path.is_symlink()
        and not any(part.startswith(".") for part in path.relative_to(root).parts)
    ]
    answers, tests = {}, {}
    for name, question in questions.items():
        try:
            answers[name] = _read_answer(name, questions, files)
        except InputError as error:
            advice = f"Submit your answer as plain text in {name}.txt: {error.cause}."
            # What was sent may still hold a right answer, which a person can find.
            tests[name] = _for_staff(question, advice)
        except FileNotFoundError:
            tests[name] = _test(question, 0, f"No answer. Submit it as plain text in {name}.txt.")
    for name, result in kit.grade_answers(root / "source", questions, answers).items():
        print(name, json.dumps(kit.staff_note(result)))
        tests[name] = _graded(questions[name], result)
    return _results([tests[name] for name in questions])


def _read_answer(name: str, questions: Mapping[str, Question], files: list[Path]) -> str:
    titles = {question.id: question.title for question in questions.values()}
    # An editor that hides extensions saves "q1.txt" as "q1.txt.txt".
    owners = {path: named_question(path.stem.removesuffix(".txt"), titles) for path in files}
    found = [path for path in files if owners[path] == name]
    if not found and len(questions) == 1:
        found = files
    if not found and all(owners.values()):
        raise FileNotFoundError(name)
    texts = [path for path in found if path.suffix.lower() in _SUFFIXES]
    if len(texts) != 1:
        cause = "several files could be it" if texts else "there is no such file"
        raise InputError(name, None, cause)
    text, _ = decode(texts[0], read_bytes(texts[0], _LARGEST_ANSWER))
    if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise InputError(name, None, "the file is not plain text")
    return text


def _graded(question: Question, result: Grade) -> dict[str, Any]:
    if result.score is None:
        undecided = "The grader could not decide. " * (result.verdict is Verdict.REVIEW)
        return _for_staff(question, f"{undecided}{kit.student_feedback(result)}".strip())
    output = f"{kit.student_feedback(result)}\n\n{kit.student_code(result)}".strip()
    status = "passed" if result.verdict is Verdict.CORRECT else "failed"
    return _test(question, result.score, output) | {"status": status}


def _test(question: Question, score: float, output: str) -> dict[str, Any]:
    # Students know the id, which names their file, while the title may give the answer away.
    return {"name": question.id, "score": score, "max_score": question.points, "output": output}


def _for_staff(question: Question, why: str) -> dict[str, Any]:
    return {
        "name": f"NEEDS STAFF REVIEW: {question.id}",
        "output": f"{why}\nThis answer has no score yet. Submit again, or staff will grade it.",
        "status": "failed",  # a test with no score needs one, and this one draws the eye
        "tags": [STAFF_TAG],
    }


def _results(tests: list[dict[str, Any]]) -> dict[str, Any]:
    waiting = sum("score" not in test for test in tests)
    results = {
        "score": sum(test.get("score", 0) for test in tests),
        "tests": tests,
        "extra_data": {"needs_staff_review": waiting > 0},
        **_FORMATS,
    }
    if waiting:
        results["output"] = (
            f"NEEDS STAFF REVIEW. The score is not final: it leaves out {waiting} of "
            f"{len(tests)} answers."
        )
    return results

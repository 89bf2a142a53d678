"""Each bundle is laid out as its platform does it, and run by its own entry script."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from support.graded_class import OUTAGE, RIGHT, SUMS, UNCLEAR

from eiplgrader.cli.main import main

KEY = "sk-not-a-real-key-0123"
HIDDEN = "98765432"


def bundle(questions, model, *options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_API_KEY", KEY)
        return main(["bundle", str(questions), *model.options, *map(str, options)])


def run_entry(script, root):
    """With none of this process's settings, as in a container."""
    environment = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "HOME": str(root)}
    finished = subprocess.run(
        [script], cwd="/", env=environment, capture_output=True, text=True, check=True
    )
    written = (root / "results" / "results.json").read_text()
    assert HIDDEN not in written
    assert KEY not in written + finished.stdout + finished.stderr
    assert len(written) < 100_000
    return json.loads(written)


@pytest.fixture(scope="module")
def course_question(tmp_path_factory, question, model):
    out = tmp_path_factory.mktemp("course")
    options = ["--to", "prairielearn", "--image", "me/grader", "--include-key", "--out", out]
    assert bundle(question, model, *options) == 0
    return out / "count_evens"


@pytest.fixture
def job(tmp_path, course_question):
    shutil.copytree(course_question / "tests", tmp_path / "tests")
    (tmp_path / "data").mkdir()
    return tmp_path


def submit_to_prairielearn(job, answer):
    data = {"submitted_answers": {"explanation": answer}, "params": {}}
    (job / "data" / "data.json").write_text(json.dumps(data))
    return run_entry(job / "tests" / "run.sh", job)


def test_prairielearn_question_files(course_question):
    info = json.loads((course_question / "info.json").read_text())
    assert (info["gradingMethod"], info["type"]) == ("External", "v3")
    assert info["title"] == "Explain in Plain Language"
    assert info["externalGradingOptions"] == {
        "image": "me/grader",
        "entrypoint": "/grade/tests/run.sh",
        "timeout": 600,
        "enableNetworking": True,
    }
    page = (course_question / "question.html").read_text()
    assert "as in &#123;&#123;1}} &lt;b&gt;" in page
    assert 'answers-name="explanation"' in page
    for path in course_question.glob("*.*"):
        assert KEY not in path.read_text()
        assert HIDDEN not in path.read_text()


def test_bundling_again_keeps_the_uuid_and_no_key(
    tmp_path, course_question, question, model, capsys
):
    folder = shutil.copytree(course_question, tmp_path / "count_evens")
    (folder / "info.json").write_text('{"uuid": "mine", "tags": ["week3"], "title": "Old"}')
    assert bundle(question, model, "--to", "prairielearn", "--image", "i", "--out", tmp_path) == 0
    info = json.loads((folder / "info.json").read_text())
    assert (info["uuid"], info["tags"], info["title"]) == ("mine", ["week3"], "Old")
    assert not any(KEY.encode() in p.read_bytes() for p in folder.rglob("*") if p.is_file())
    notes = capsys.readouterr().err
    assert "--include-key" in notes
    assert "The platform cannot reach" in notes


def test_an_instructors_own_question_is_not_overwritten(tmp_path, question, model):
    (page := tmp_path / "count_evens" / "question.html").parent.mkdir()
    page.write_text("mine")
    assert bundle(question, model, "--to", "prairielearn", "--image", "i", "--out", tmp_path) == 2
    assert page.read_text() == "mine"


def test_a_question_that_nobody_could_pass_is_not_bundled(tmp_path, question, model, capsys):
    flawed = tmp_path / "flawed.yaml"
    flawed.write_text(question.read_text().replace("counts the odd numbers", RIGHT))
    assert bundle(flawed, model, "--to", "gradescope", "--out", tmp_path / "a.zip") == 2
    assert "no answer could earn the mark" in capsys.readouterr().err
    assert not (tmp_path / "a.zip").exists()


def test_prairielearn_pays_only_for_the_answer_itself(job, model):
    model.requests.clear()
    results = submit_to_prairielearn(job, RIGHT)
    assert (results["gradable"], results["score"]) == (True, 1)
    assert [RIGHT in request.text for request in model.requests] == [True] * 3
    assert f"Bearer {KEY}" in model.requests[0].headers.values()


@pytest.mark.parametrize(
    ("answer", "feedback"),
    [("always gives two", "hidden test"), ("gives a long tag", "'<b><b>")],
)
def test_prairielearn_wrong_answers(job, answer, feedback):
    results = submit_to_prairielearn(job, answer)
    assert (results["gradable"], results["score"]) == (True, 0)
    assert feedback in results["message"]
    assert "\x1b" not in results["message"] + results["output"]


@pytest.mark.parametrize(
    ("answer", "broken", "message"),
    [(UNCLEAR, False, "could not decide"), (OUTAGE, False, "failed"), (RIGHT, True, "failed")],
)
def test_prairielearn_takes_no_attempt_for_what_is_undecided(job, answer, broken, message):
    if broken:
        (job / "tests" / "settings.json").unlink()
    results = submit_to_prairielearn(job, answer)
    assert results["gradable"] is False
    assert "score" not in results
    assert message in results["format_errors"][0]


@pytest.fixture(scope="module")
def autograder(tmp_path_factory, question, model):
    """What setup.sh leaves, but with this environment's copies of the other libraries."""
    root, questions = tmp_path_factory.mktemp("autograder"), tmp_path_factory.mktemp("two")
    shutil.copy(question, questions)
    (questions / "q2.yaml").write_text(question.read_text().replace("Count evens", "Second"))
    assert bundle(questions, model, "--to", "gradescope", "--out", root / "a.zip") == 0
    with zipfile.ZipFile(root / "a.zip") as archive:
        archive.extractall(root / "source")
        mode = archive.getinfo("run_autograder").external_attr >> 16
    Path(shutil.copy(root / "source" / "run_autograder", root)).chmod(mode)
    venv.create(root / "venv", symlinks=True)
    [wheel], [packages] = root.glob("source/*.whl"), root.glob("venv/lib/*/site-packages")
    install = ["install", "--quiet", "--no-deps", "--no-index", "--target", packages, wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return root


def submit_to_gradescope(root, files):
    shutil.rmtree(root / "submission", ignore_errors=True)
    for name, data in files.items():
        (root / "submission" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "submission" / name).write_bytes(data)
    return run_entry(root / "run_autograder", root)


def test_gradescope_installs_the_wheel_that_it_carries(autograder):
    setup = autograder / "source" / "setup.sh"
    subprocess.run(["bash", "-n", setup], check=True)
    [wheel] = autograder.glob("source/*.whl")
    installs = [line for line in setup.read_text().splitlines() if "install" in line]
    assert [line.split()[-1] for line in installs if "eiplgrader" in line] == [f"./{wheel.name}"]
    where = [autograder / "venv/bin/python", "-Ic", "import eiplgrader; print(eiplgrader.__file__)"]
    assert subprocess.check_output(where, text=True).startswith(str(autograder))


def test_gradescope_scores_each_file(autograder):
    files = {"work/Count Evens.txt.txt": RIGHT.encode("utf-16"), "q2.md": SUMS.encode()}
    results = submit_to_gradescope(autograder, files | {"__MACOSX/._q2.md": b"\0"})
    assert (results["score"], results["extra_data"]) == (2, {"needs_staff_review": False})
    marks = [(test["name"], test["score"], test["max_score"]) for test in results["tests"]]
    assert marks == [("count_evens", 2, 2), ("q2", 0, 2)]
    assert "foo([2, 4, 5])" in results["tests"][1]["output"]
    assert results["output_format"] == results["test_output_format"] == "text"


@pytest.mark.parametrize(
    "files", [{"q2.txt": UNCLEAR.encode()}, {"q2.txt": OUTAGE.encode()}, {"q2.pdf": b"%PDF"}]
)
def test_gradescope_marks_what_is_undecided_for_staff(autograder, files):
    results = submit_to_gradescope(autograder, files)
    missing, undecided = results["tests"]
    assert (missing["score"], "count_evens.txt" in missing["output"]) == (0, True)
    assert ("score" in undecided, undecided["status"]) == (False, "failed")
    assert undecided["name"] == "NEEDS STAFF REVIEW: q2"
    assert results["output"].startswith("NEEDS STAFF REVIEW")


def test_gradescope_marks_a_broken_install_for_staff(autograder, tmp_path):
    shutil.copytree(autograder / "source", tmp_path / "source")
    shutil.copy(autograder / "run_autograder", tmp_path)
    results = submit_to_gradescope(tmp_path, {"q2.txt": RIGHT.encode()})
    assert [test["tags"] for test in results["tests"]] == [["needs-staff-review"]] * 2

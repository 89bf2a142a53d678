import os
import resource
import signal
import subprocess
import sys
import threading

import pytest
from support.classroom import (
    RIGHT,
    SCRIPT,
    WRONG,
    grade_command,
    model_options,
    read_grades,
    write_question,
    write_responses,
)
from support.model_server import Fail, ModelServer

from eiplgrader.cli.main import main
from eiplgrader.models import ModelRequest, Reply
from eiplgrader.models.local import LocalRequest

CLASS = [f"{text}, says student {n}" for n in range(15) for text in (RIGHT, WRONG)]
VERDICTS = ["correct", "incorrect"] * 15
CALLS = 3 * len(CLASS) + 5  # with one sample's variants, and a guess that is refused twice
AT_ONCE = 4


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-not-to-be-stored")
    monkeypatch.setattr(ModelRequest, "first_wait", 0)
    write_question(tmp_path, points=2)
    write_responses(tmp_path, CLASS)
    with ModelServer(SCRIPT) as server:
        yield server


@pytest.fixture
def command(tmp_path, server):
    return grade_command(tmp_path, server, "--concurrency", str(AT_ONCE))


def start(command, **options):
    argv = [sys.executable, "-m", "eiplgrader", *command]
    return subprocess.Popen(
        argv, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options
    )


def verdicts(folder):
    return [grade["verdict"] for grade in read_grades(folder)]


def test_a_class_is_graded_and_a_rerun_makes_no_call(tmp_path, server, command, capsys):
    write_responses(tmp_path, [RIGHT, WRONG, "", RIGHT, "words \x1b[2J that are refused"])
    assert main([*command, "--list"]) == 0
    grades = read_grades(tmp_path)
    assert [(grade["student"], grade["reason"], grade["score"]) for grade in grades] == [
        ("s0", "passed", 2),
        ("s1", "failed_tests", 0),
        ("s2", "empty", 0),
        ("s3", "passed", 2),
        ("s4", "no_usable_code", None),
    ]
    printed = capsys.readouterr().out
    assert "17 calls to openai/stand-in (170 tokens in, 85 out)" in printed
    assert "all 2 2 1 0" in " ".join(printed.split()) and "\x1b" not in printed
    assert not any(b"sk-not" in file.read_bytes() for file in (tmp_path / "out").iterdir())

    assert main(command) == 0
    assert (read_grades(tmp_path), len(server.requests)) == (grades, 17)


def test_the_summary_explains_an_unqualified_model_on_every_run(tmp_path, command, capsys):
    write_question(tmp_path, samples={"correct": [WRONG]})
    for _ in range(2):
        assert main(command) == 0
        assert "Failures go to review. The model failed" in capsys.readouterr().out


def test_answers_that_leave_the_table_are_mentioned(tmp_path, command, capsys):
    main(command)
    write_responses(tmp_path, CLASS[:2])
    main(command)
    assert "28 answers from the last run" in capsys.readouterr().err
    assert verdicts(tmp_path) == VERDICTS[:2]


def test_a_bad_question_stops_the_run_before_any_call(tmp_path, server, command, capsys):
    write_question(tmp_path, tests=[{"parameters": {"nums": [2]}, "expected": 0}])
    assert main(command) == 2
    assert "evens.yaml, line" in capsys.readouterr().err
    assert server.requests == []


def test_the_table_is_never_overwritten(tmp_path, server):
    table = (tmp_path / "responses.csv").rename(tmp_path / "grades.csv")
    before = table.read_bytes()
    files = [str(tmp_path / "evens.yaml"), str(table), "--out", str(tmp_path)]
    assert main(["grade", *files, *model_options(server)]) == 2
    assert table.read_bytes() == before


@pytest.mark.parametrize(
    "words",
    [
        "grade evens.yaml responses.csv --out out",
        "serve evens.yaml --out out --port 0 --model none",
        "links out --roster responses.csv",
    ],
)
def test_an_instructors_own_grades_file_is_never_overwritten(
    tmp_path, server, words, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (own := tmp_path / "out" / "grades.csv").parent.mkdir()
    own.write_text("last term")
    assert main([*words.split(), *(model_options(server) if "grade" in words else [])]) == 2
    assert "would replace it" in capsys.readouterr().err
    assert list(own.parent.iterdir()) == [own] and own.read_text() == "last term"


def test_a_forgotten_model_option_regrades_nothing(tmp_path, command, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(LocalRequest, "send", lambda *_: Reply("no code"))
    assert main(command) == 0
    without_model = command[: command.index("--model")]
    assert main(without_model) == 2
    assert "used openai/stand-in" in capsys.readouterr().err
    assert main([*without_model, "--model", "local"]) == 0
    assert main(without_model) == 0


def test_git_ignores_a_new_class_folder_but_no_folder_of_the_users(tmp_path, command):
    assert main(command) == 0
    assert (tmp_path / "out/.gitignore").read_text() == "*\n"
    assert main([*command, "--out", str(tmp_path)]) == 0
    assert not (tmp_path / ".gitignore").exists()


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("evens.yaml", "this is a file, and a class needs a folder"),
        ("evens.yaml/x", "Not a directory"),
    ],
)
def test_a_folder_that_cannot_be_made_is_named(tmp_path, command, out, cause, capsys):
    assert main([*command, "--out", str(tmp_path / out)]) == 2
    assert capsys.readouterr().err == f"eiplgrader: {tmp_path / out}: {cause}\n"


def test_a_bad_key_stops_the_run_with_one_message(server, command, capsys):
    server.script = Fail(401)
    assert main(command) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
    assert len(server.requests) <= 5


def test_the_same_command_finishes_after_an_outage(tmp_path, server, command):
    server.script = lambda _: SCRIPT if len(server.requests) <= 40 else Fail(503)
    assert main(command) == 1
    lost = [grade for grade in read_grades(tmp_path) if grade["verdict"] == "error"]
    assert {(grade["reason"], grade["score"]) for grade in lost} == {("model_error", None)}
    server.script = SCRIPT
    server.requests.clear()
    assert main(command) == 0
    assert verdicts(tmp_path) == VERDICTS
    assert len(server.requests) <= CALLS - 40 + AT_ONCE


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_the_same_command_finishes_after_a_signal(
    tmp_path, server, command, capsys, ending, status
):
    midway, released = threading.Event(), threading.Event()

    def hang_midway(request):
        if len(server.requests) > 40:
            midway.set()
            released.wait()
        return SCRIPT

    server.script = hang_midway
    with start(command, start_new_session=True) as run:
        try:
            assert midway.wait(60)
            assert main(command) == 2
            assert "Another eiplgrader is grading" in capsys.readouterr().err
        finally:
            os.killpg(run.pid, ending)  # the whole group, as a terminal does
            try:
                complaint = run.communicate(timeout=30)[1]
            finally:
                released.set()
    assert run.returncode == status and "Traceback" not in complaint
    assert main(command) == 0
    assert verdicts(tmp_path) == VERDICTS
    assert len(server.requests) <= CALLS + AT_ONCE


def test_the_same_command_finishes_after_the_disk_fills(tmp_path, server, command):
    def fill_the_disk(request):
        if len(server.requests) >= 40:
            resource.prlimit(run.pid, resource.RLIMIT_FSIZE, (1024, 1024))
        return SCRIPT

    write_responses(tmp_path, [""])
    main(command)
    earlier = read_grades(tmp_path)
    write_responses(tmp_path, CLASS)
    server.script = fill_the_disk
    with start(command) as run:
        complaint = run.communicate(timeout=60)[1]
    assert run.returncode == 2
    assert "Free some disk space" in complaint and "Traceback" not in complaint
    assert read_grades(tmp_path) == earlier

    server.script = SCRIPT
    server.requests.clear()
    assert main(command) == 0
    assert verdicts(tmp_path) == VERDICTS
    assert len(server.requests) <= CALLS - 40 + AT_ONCE

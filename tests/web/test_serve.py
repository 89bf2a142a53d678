"""The command, its crashes and outages, and the other commands beside it."""

import csv
import shutil
from pathlib import Path

import pytest
from support.classroom import (
    RIGHT,
    WRONG,
    grade_command,
    read_grades,
    write_question,
    write_responses,
)
from support.cluster import Cluster
from support.served_class import Visitor, client, eventually, serve_command, serving, submit

from eiplgrader.cli.main import main
from eiplgrader.store import Store


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    """Runs a command on the class's folder, and gives what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(command, *arguments, status=0):
        assert main([command, "out", *arguments]) == status
        return "".join(capsys.readouterr()).strip()

    return run


def test_a_kill_loses_no_answer_and_repeats_no_work_and_no_log_has_a_token(tmp_path, model, run):
    write_question(tmp_path)
    early, late = ([f"{RIGHT}, {when} {n}" for n in range(4)] for when in ("early", "late"))
    with serve_command(tmp_path, model, "--debug") as server:
        assert server.url.startswith("http://127.0.0.1:")
        tokens = [server.greeting[1].partition("#")[2], run("links", "--api")]
        with client(server.url, tokens[1]) as api:
            Visitor(api, tokens[0]).get(f"/missing/{tokens[0]}", token=tokens[1])
            assert {submit(api, text, text).json()["status"] for text in early} == {"graded"}
            model.may_reply.clear()
            assert {submit(api, text, text, key=text, wait=0).status_code for text in late} == {201}
        eventually(lambda: model.asked("late") == 12)
        server.kill()
        log = server.stdout.read() + server.stderr.read()
    model.requests.clear()
    model.may_reply.set()
    with serve_command(tmp_path, model, "--debug") as server, client(server.url, tokens[1]) as api:
        assert Visitor(api, tokens[0]).get("/staff").status_code == 200
        repeats = [submit(api, text, text, key=text) for text in late]
        assert {(r.status_code, r.json()["status"]) for r in repeats} == {(200, "graded")}
        server.terminate()
        log += "".join([*server.greeting, *server.communicate()])
        assert server.returncode == 0
    assert len(model.requests) == model.asked("late") == 12
    graded = [(grade["response"], grade["verdict"]) for grade in read_grades(tmp_path)]
    assert graded == [(text, "correct") for text in early + late]
    assert "Stored answers to grade: 4" in log
    kept = b"".join(path.read_bytes() for path in (tmp_path / "out").iterdir()) + log.encode()
    assert not [token for token in tokens if token.encode() in kept]


@pytest.mark.parametrize("fault", [503, 401], ids=["outage", "bad key"])
def test_answers_are_kept_while_the_model_fails_and_then_graded_once(served, model, fault):
    submit(served.api, WRONG, "early")
    model.fault, texts = fault, [f"{RIGHT} {n}" for n in range(6)]
    assert {submit(served.api, text, text).json()["status"] for text in texts} == {"delayed"}
    assert "Some answers cannot be graded" in served.staff().get("/staff").text
    model.fault = None
    eventually(lambda: not served.site.dispatcher.faults)
    assert served.counted() == {("early", WRONG, "incorrect")} | {(t, t, "correct") for t in texts}
    assert sum(RIGHT in request.text for request in model.answered) == 3 * len(texts)


@pytest.mark.skipif(not shutil.which("redis-server"), reason="redis-server")
def test_with_a_broker_an_answer_waits_for_a_worker(tmp_path, model, run):
    write_question(tmp_path)
    with Cluster(tmp_path) as cluster:
        worker = cluster.start_worker()
        with (
            serve_command(tmp_path, model, "--broker", cluster.url) as server,
            client(server.url, run("links", "--api")) as api,
        ):
            assert submit(api, RIGHT).json()["grade"]["verdict"] == "correct"
            worker.terminate()
            worker.wait()
            assert submit(api, WRONG, wait=0.5).json()["grade"] is None
            cluster.start_worker()
            grade = eventually(lambda: submit(api, WRONG).json()["grade"])
            assert grade["verdict"] == "incorrect"


def test_staff_commands_work_beside_the_server(served, run):
    Path("roster.csv").write_text("student,name\nana,Ana Ruiz\n")
    run("links", "--roster", "roster.csv", "--url", served.url)
    [row] = csv.DictReader(Path("links.csv").read_text().splitlines())
    assert Path("links.csv").stat().st_mode & 0o077 == 0
    assert "unchanged: 1" in run("links", "--roster", "roster.csv")
    ana = Visitor(served.client(), row["link"]).read_form_token(served.path())
    ana.answer(served.path(), WRONG)
    assert "Verdict: incorrect" in run("show", "Ana Ruiz")
    run("override", "ana", "evens", "correct")
    assert "An instructor marked this answer correct" in ana.get(served.path()).text
    run("export", "--to", "canvas")
    assert Path("out/gradebook-canvas.csv").read_text().splitlines()[-1].endswith(",1")


def test_a_student_is_forgotten_beside_the_server_once_it_has_graded_them(served, model, run):
    ana = served.student("xiadani")
    submit(served.api, RIGHT, "bo")
    model.may_reply.clear()
    ana.post(served.path(), text=f"{WRONG} of a zebra")
    assert "still to be graded" in run("forget", "xiadani", status=2)
    model.may_reply.set()
    ana.get(served.path(), wait=1)
    run("forget", "xiadani")
    assert ana.get(served.path()).status_code == 401
    assert submit(served.api, WRONG, "bo").json()["status"] == "graded"
    kept = b"".join(path.read_bytes() for path in Path("out").iterdir())
    assert b"zebra" not in kept and b"xiadani" not in kept
    assert served.counted() == {("bo", RIGHT, "correct")}


def test_grading_a_table_into_a_served_folder_keeps_what_was_submitted(tmp_path, model):
    write_question(tmp_path)
    write_responses(tmp_path, [WRONG, RIGHT])
    with serving(tmp_path, model) as served:
        for student, text in [("s0", RIGHT), ("s1", WRONG), ("s2", WRONG)]:
            submit(served.api, text, student)
        assert main(grade_command(tmp_path, model)) == 2
    assert main(grade_command(tmp_path, model)) == 0
    scores = sorted((grade["student"], grade["score"]) for grade in read_grades(tmp_path))
    assert scores == [("s0", 1), ("s1", 1), ("s2", 0)]
    with Store(tmp_path / "out") as store:
        assert len(list(store.grades(earlier_attempts=True))) == 5

import csv
import json

import pytest
from support.model_server import Fail, ModelServer, fenced

from eiplgrader.cli.main import main
from eiplgrader.models import find_provider, open_model, providers

EVENS = "def foo(nums):\n    return len([n for n in nums if n % 2 == 0])"
ODDS = EVENS.replace("== 0", "== 1")
QUESTION = f"""\
code: {json.dumps(EVENS)}
high_level: false
tests:
  - parameters: {{nums: [1, 2, 4]}}
samples:
  correct: [tallies the evens]
"""
ANSWERS = [
    ("tallies the evens", "Correct"),
    ("tallies the evens, I think", "1"),
    ("tallies the odds", "wrong"),
    ("tallies the evens that are large", "FALSE"),
    ("tallies what is not among the odds", "yes"),
    ("split decision", "incorrect"),
    (EVENS, "0"),
    ("nobody has labelled this", ""),
]


def reply(request):
    return fenced(EVENS if "the evens" in request.text or EVENS in request.text else ODDS)


@pytest.fixture
def server():
    script = {"": reply, "split decision": [fenced(EVENS), fenced(ODDS), fenced(ODDS)]}
    with ModelServer(script) as server:
        yield server


@pytest.fixture
def evaluate(tmp_path, server, capsys):
    (tmp_path / "evens.yaml").write_text(QUESTION)

    def evaluate(*options, answers=ANSWERS, heading="Label", models=("openai/a",)):
        with (tmp_path / "labelled.csv").open("w", newline="") as file:
            rows = [("ann", "evens", *answer) for answer in answers]
            csv.writer(file).writerows([("student", "question", "response", heading), *rows])
        paths = [str(tmp_path / name) for name in ("evens.yaml", "labelled.csv")]
        options += ("--base-url", server.url, "--concurrency", "1")
        status = main(["evaluate", *paths, *options, *(f"--model={name}" for name in models)])
        return status, *capsys.readouterr()

    return evaluate


def test_json_has_the_figures_of_both_methods(evaluate):
    status, out, err = evaluate("--json")
    (report,) = json.loads(out)["models"]
    ours, plain = report["grader"], report["one_sample"]
    assert status == 0
    assert "no label: 1" in err
    assert (ours["answers"], ours["final"], ours["review"]) == (7, 6, 1)
    assert (ours["wrong_passes"], ours["wrong_fails"]) == (1, 1)
    assert ours["kappa"] == pytest.approx(1 / 3)
    # It also passes the split decision and the pasted code.
    assert (plain["final"], plain["wrong_passes"], plain["wrong_fails"]) == (7, 3, 1)
    assert [row["line"] for row in report["disagreements"]] == [5, 6]
    assert report["review_reasons"] == {"variants_disagree": 1}
    assert report["usage"]["calls"] == 6 * 3


def test_text_names_each_model_and_each_disagreement(evaluate):
    status, out, _ = evaluate(models=["openai/a", "openai/b"])
    assert status == 0
    assert out.index("openai/a") < out.index("openai/b")
    assert out.count("line 5, evens: labelled incorrect, graded correct (passed)") == 2
    assert "66.7%" in out


def test_a_second_run_pays_only_for_what_failed(evaluate, server, tmp_path):
    options = "--json", "--out", str(tmp_path / "out")
    server.script["tallies the odds"] = Fail(400)
    status, out, _ = evaluate(*options)
    assert (status, json.loads(out)["models"][0]["grader"]["errors"]) == (1, 1)

    del server.script["tallies the odds"]
    server.requests.clear()
    status, out, _ = evaluate(*options)
    (report,) = json.loads(out)["models"]
    assert (status, len(server.requests), report["spent"]["calls"]) == (0, 3, 3)
    assert report["usage"]["calls"] == 6 * 3
    assert (tmp_path / "out" / "openai_a" / "report.html").exists()


def test_the_label_column_can_have_any_heading(evaluate):
    assert "--label-column" in evaluate(heading="TA mark")[2]
    assert evaluate("--label-column", "ta_mark", heading="TA mark")[0] == 0


def test_bad_input_costs_no_call(evaluate, server):
    status, _, err = evaluate(answers=[*ANSWERS[:2], ("half right", "0.5")])
    assert status == 2
    assert "'0.5'" in err
    assert evaluate(models=["openai/a", "nobody/b"])[0] == 2
    assert server.requests == []


def test_a_models_name_opens_the_same_provider_again(monkeypatch):
    class Campus(find_provider("openai")):
        pass

    monkeypatch.setitem(providers._loaded, "campus", Campus)
    with open_model("Campus/x", "http://127.0.0.1/v1", api_key="none") as model:
        assert model.name == "campus/x"

"""A small question, programs for it, and a class that a stand-in model can grade."""

import csv
import json
from contextlib import contextmanager

import yaml
from support.model_server import DECLINE, fenced

from eiplgrader.grading.grader import Grader
from eiplgrader.grading.question_file import read_question
from eiplgrader.models import open_model
from eiplgrader.runners import open_runner

EVENS = "def foo(nums):\n    return sum(n % 2 == 0 for n in nums)"
ODDS = "def foo(nums):\n    return sum(n % 2 == 1 for n in nums)"
RIGHT, WRONG = "tallies the even entries", "tallies the odd entries"
SCRIPT = {"even entries": fenced(EVENS), "odd entries": fenced(ODDS), "beats me": DECLINE}
QUESTION = {
    "title": "Evens",
    "code": "def foo(nums):\n    secret_total = len([n for n in nums if not n % 2])\n"
    "    return secret_total\n",
    "tests": [{"parameters": {"nums": nums}} for nums in ([], [1, 2, 4], [7731])],
    "samples": {"correct": ["gives how many even entries there are"]},
    "high_level": False,
}


def write_question(folder, name="evens", **changes):
    path = folder / f"{name}.yaml"
    path.write_text(yaml.safe_dump(QUESTION | changes, sort_keys=False))
    return path


def make_question(folder, **changes):
    return read_question(write_question(folder, **changes))


def write_responses(folder, texts, question="evens"):
    path = folder / "responses.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = [(f"s{n}", question, text) for n, text in enumerate(texts)]
        csv.writer(file).writerows([("student", "question", "response"), *rows])
    return path


def grade_command(folder, server, *options):
    files = [folder / "evens.yaml", folder / "responses.csv", "--out", folder / "out"]
    return ["grade", *map(str, files), *model_options(server), *options]


def model_options(server):
    return ["--model", "openai/stand-in", "--base-url", server.url]


def read_grades(folder):
    return [json.loads(line) for line in (folder / "out/grades.jsonl").read_text().splitlines()]


@contextmanager
def grader_for(server, store=None, *, runner=None, weak=False, name="stand-in", concurrency=None):
    model = open_model(f"openai/{name}", server.url, api_key="none")
    model.weak, model.first_wait = weak, 0
    with Grader(model, runner or open_runner(), store, concurrency) as grader:
        yield grader

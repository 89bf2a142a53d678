"""Time one job at a size and at ten times it, through each way in. A ratio over 10 is a fault.

The model is an instant stand-in on loopback, and no program or answer is seen twice.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import count
from pathlib import Path

from eiplgrader import CodeTester
from eiplgrader.store import Store

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.classroom import model_options
from support.cluster import Cluster
from support.model_server import ModelServer, fenced
from support.served_class import client, serve_command, submit

SUMS = {
    "python": "def foo(xs): return sum(xs) + N",
    "javascript": "function foo(xs) { return xs.reduce((t, x) => t + x, N); }",
    "typescript": "function foo(xs: number[]) { return xs.reduce((t, x) => t + x, N); }",
    "java": "static int foo(int[] xs) { int t = N; for (int x : xs) t += x; return t; }",
    "c": "int foo(int *xs, int n) { int t = N; while (n--) t += xs[n]; return t; }",
    "cpp": "int foo(std::vector<int> xs) { int t = N; for (int x : xs) t += x; return t; }",
    "go": "func foo(xs []int) int { t := N; for _, x := range xs { t += x }; return t }",
    "haskell": "foo :: [Int] -> Int\nfoo xs = sum xs + N",
    "rust": "fn foo(xs: Vec<i32>) -> i32 { xs.iter().sum::<i32>() + N }",
}
USUAL = {"questions": 1, "tests": 1, "length": 3}
LARGE = {"questions": 20, "tests": 100, "length": 10_000}
unseen = count(1)


def lists(tests, length):
    return [[number, *[7] * (length - 1)] for number in range(tests)]


def library(language, broker=None, *, tests, length, **_):
    number, cases = next(unseen), []
    for xs in lists(tests, length):
        values = {"xs": xs} | ({"n": length} if language == "c" else {})
        types = dict(zip(values, ("int[]", "int"), strict=False))
        cases.append(
            {"parameters": values, "parameter_types": types}
            | {"expected": sum(xs) + number, "expected_type": "int"}
        )
    code, started = SUMS[language].replace("N", str(number)), time.perf_counter()
    assert CodeTester(code, cases, language=language, broker=broker).run_tests().was_successful()
    return time.perf_counter() - started


def write_questions(folder, questions, tests, length):
    cases = [{"parameters": {"xs": xs}} for xs in lists(tests, length)]
    question = {"code": "def foo(xs): return sum(xs)", "tests": cases, "high_level": False}
    question["samples"] = {"correct": ["gives the total 0"]}
    for number in range(questions):
        (folder / f"q{number}.yaml").write_text(json.dumps(question))


def report(way, measure, dimensions):
    measure(**USUAL)  # warms the compiler
    for dimension in dimensions:
        sizes = LARGE[dimension], 10 * LARGE[dimension]
        small, large = (min(measure(**USUAL | {dimension: n}) for _ in range(2)) for n in sizes)
        figures = {"way": way, dimension: sizes, "ms": [round(1000 * small), round(1000 * large)]}
        print(json.dumps({"benchmark": "growth", **figures, "ratio": round(large / small, 1)}))


def write_code(request):
    found = re.search(r"total (\d+)", request.text)
    return fenced(f"def foo(xs): return sum(xs)  # {found[1]}" if found else "def foo(xs): pass")


def eiplgrader(*words):
    command = [sys.executable, "-m", "eiplgrader", *map(str, words)]
    return subprocess.check_output(command, stderr=subprocess.DEVNULL, text=True)


def grade(model, *, questions, **sizes):
    """Four answers to each question."""
    with tempfile.TemporaryDirectory() as name:
        write_questions(folder := Path(name), questions, **sizes)
        rows = (f"s{n},q{n % questions},gives the total {n + 1}" for n in range(4 * questions))
        (table := folder / "a.csv").write_text("\n".join(["student,question,response", *rows]))
        started = time.perf_counter()
        eiplgrader("grade", folder, table, "--out", folder / "out", *model_options(model))
        seconds = time.perf_counter() - started
        assert (folder / "out/grades.csv").read_text().count("passed") == 4 * questions
        return seconds


def http(model, **sizes):
    """From starting the server to the verdicts of four answers."""
    with tempfile.TemporaryDirectory() as name:
        write_questions(folder := Path(name), **sizes)
        with Store(folder / "out", create=True):
            token = eiplgrader("links", folder / "out", "--api").strip()
        started = time.perf_counter()
        with serve_command(folder, model) as server, client(server.url, token) as api:
            for n in range(4):
                reply = submit(api, f"gives the total {n + 1}", f"s{n}", "q0").json()
                assert reply["grade"]["verdict"] == "correct", reply
            return time.perf_counter() - started


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    for language in SUMS:
        report(f"library, {language}", partial(library, language), ("tests", "length"))
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder)) as cluster:
        cluster.start_worker()
        report("cluster", partial(library, "python", cluster.url), ("tests", "length"))
    os.environ["OPENAI_API_KEY"] = "none"
    with ModelServer(write_code) as model:
        for way in (grade, http):
            report(way.__name__, partial(way, model), LARGE)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Time `eiplgrader grade`, and its peak memory, on classes of growing size.

Every answer is distinct. The model is an instant stand-in inside the process, so the figures are
those of the grader, the store and the outputs. One answer in twenty gives a program that is new.
"""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

QUESTIONS = 20
QUESTION = """
code: |
  def foo(nums):
      return sum(n % 2 == 0 for n in nums)
high_level: false
samples: {correct: [counts the even numbers (answer 0)]}
tests:
""" + "".join(f"  - parameters: {{nums: {list(range(n))}}}\n" for n in range(10))


def grade_with_stand_in(folder):
    from eiplgrader.cli.main import main
    from eiplgrader.models import ModelRequest, Reply, providers

    class StandIn(ModelRequest):
        def send(self, prompt):
            found = re.search(r"\(answer (\d+)\)", prompt.text)
            program = int(found[1]) // QUESTIONS if found else 1
            code = f"def foo(nums):\n    return sum(n % 2 == {program % 2} for n in nums)"
            return Reply(f"```python\n{code}  # {program}\n```")

    providers.register("stand-in", StandIn)
    files = [f"{folder}/questions", f"{folder}/responses.csv", "--out", f"{folder}/out"]
    return main(["grade", *files, "--model", "stand-in/instant"])


def write_class(folder, size):
    (folder / "questions").mkdir()
    for number in range(QUESTIONS):
        (folder / "questions" / f"q{number}.yaml").write_text(QUESTION)
    with (folder / "responses.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["student", "question", "response"])
        for n in range(size):
            text = f"It takes a list and tells how many of its numbers are even (answer {n})"
            table.writerow([f"s{n // QUESTIONS}", f"q{n % QUESTIONS}", text])


def measure(size):
    with tempfile.TemporaryDirectory() as name:
        write_class(Path(name), size)
        started = time.perf_counter()
        command = [sys.executable, __file__, "--grade", name]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
            _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"grading {size} answers failed")
        return {
            "benchmark": "scale",
            "answers": size,
            "seconds": round(time.perf_counter() - started, 1),
            "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
            "peak_mb": round(usage.ru_maxrss / 1024),
            "store_mb": round(Path(name, "out", "class.sqlite").stat().st_size / 2**20),
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", metavar="ANSWERS", type=int, nargs="*", default=[10_000, 100_000])
    parser.add_argument("--grade", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.grade:
        sys.exit(grade_with_stand_in(args.grade))
    for size in args.sizes:
        print(json.dumps(measure(size)), flush=True)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Grade part of a real class with the embedded model: the time, the votes and the verdicts.

DATA holds questions/ and responses.csv.
"""

import argparse
import csv
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from eiplgrader.store import Store


def write_sample(source, target, every):
    with source.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    with target.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows[::every]])


def votes(grade):
    return " ".join(sorted(variant.vote for variant in grade.assessment.evidence.variants))


def measure(data, every, folder):
    write_sample(data / "responses.csv", folder / "sample.csv", every)
    command = [sys.executable, "-m", "eiplgrader", "grade", data / "questions"]
    command += [folder / "sample.csv", "--out", folder / "out", "--model", "local"]
    started = time.perf_counter()
    subprocess.run(command, check=True, stdout=sys.stderr)
    seconds = time.perf_counter() - started
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    with Store(folder / "out") as store:
        grades = list(store.grades(evidence=True))
    return {
        "benchmark": "embedded class",
        "answers": len(grades),
        "seconds": round(seconds),
        "cpu_seconds": round(used.ru_utime + used.ru_stime),
        "peak_gb": round(used.ru_maxrss / 1e6, 1),
        "votes": Counter(votes(grade) or "screened" for grade in grades),
        "verdicts": Counter(f"{grade.verdict}/{grade.reason}" for grade in grades),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("--every", type=int, default=7, help="take one answer in this many")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(measure(args.data, args.every, Path(folder))))


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Time `eiplgrader grade` on a recorded class, and again into the same folder.

DATA holds questions/, responses.csv and recorded.jsonl (each answer's code, and whether it passed).
SERVER is a script that replays recorded.jsonl on loopback as an OpenAI-compatible endpoint. It
prints its base URL, takes --latency and --fault-rate, and counts requests at /stats.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from urllib.request import ProxyHandler, build_opener


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def timed_run(command, url):
    def served():
        with build_opener(ProxyHandler({})).open(f"{url}/stats") as reply:
            stats = json.load(reply)
        return stats["requests"] - stats["faults"]

    before, started = served(), time.perf_counter()
    keyless = os.environ | {"OPENAI_API_KEY": "none"}
    run = subprocess.run(command, env=keyless, capture_output=True, text=True)
    if run.returncode not in (0, 1):
        sys.exit(run.stderr)
    return time.perf_counter() - started, served() - before


def agreement(grades, recorded):
    """Among answers that were settled by their tests."""
    passed = {(r.get("student"), r["question"]): r["passed"] for r in recorded}
    tested = [g for g in grades if g["reason"] in ("passed", "failed_tests")]
    same = sum((g["reason"] == "passed") == passed[g["student"], g["question"]] for g in tested)
    return {"tested": len(tested), "same_as_recorded": same}


def measure(args, url, out):
    command = [sys.executable, "-m", "eiplgrader", "grade", args.data / "questions"]
    command += [args.data / "responses.csv", "--out", out, "--model", "openai/replay"]
    command += ["--base-url", url, "--concurrency", str(args.concurrency)]
    seconds, calls = timed_run(command, url)
    rerun_seconds, rerun_calls = timed_run(command, url)
    grades = read_lines(out / "grades.jsonl")
    waiting = calls * args.latency / args.concurrency
    return {
        "benchmark": "class",
        "answers": len(grades),
        "calls_an_answer": round(calls / len(grades), 2),
        "seconds": round(seconds, 2),
        "times_the_models_time": round(seconds / waiting, 3) if waiting else None,
        "rerun_seconds": round(rerun_seconds, 2),
        "rerun_calls": rerun_calls,
        "reasons": Counter(f"{grade['verdict']}/{grade['reason']}" for grade in grades),
        **agreement(grades, read_lines(args.data / "recorded.jsonl")),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("server", metavar="SERVER", type=Path)
    parser.add_argument("--latency", type=float, default=1)
    parser.add_argument("--fault-rate", type=float, default=0)
    parser.add_argument("--concurrency", type=int, default=64)
    args = parser.parse_args()
    command = [sys.executable, args.server, args.data / "recorded.jsonl"]
    command += ["--latency", str(args.latency), "--fault-rate", str(args.fault_rate)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with tempfile.TemporaryDirectory() as folder:
                print(json.dumps(measure(args, server.stdout.readline().strip(), Path(folder))))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()

"""A cluster on one machine: what the broker adds, how workers scale, and mishaps in a class."""

import argparse
import json
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from eiplgrader.runners import Job, LocalRunner, Runner
from eiplgrader.runners.cluster.coordinator import ClusterRunner
from eiplgrader.values.cases import Call

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.cluster import Cluster

SOURCES = {
    "python": "def foo(xs): return sum(xs) + %d",
    "cpp": "int foo(std::vector<int> xs) { int t = %d; for (int x : xs) t += x; return t; }",
}
CALLS = tuple(Call("foo", ([n, 2, 3],), ("xs",), ("int[]",), "int") for n in range(10))
unseen = count()


def run_one(runner: Runner, language: str) -> float:
    number, started = next(unseen), time.perf_counter()
    outcomes = runner.run(Job(language, SOURCES[language] % number, CALLS))
    assert [o.value for o in outcomes] == [number + n + 5 for n in range(10)], outcomes
    return time.perf_counter() - started


def programs_a_second(runner: Runner, language: str, programs: int) -> float:
    with ThreadPoolExecutor(32) as pool:
        list(pool.map(lambda _: run_one(runner, language), range(20)))
        started = time.perf_counter()
        list(pool.map(lambda _: run_one(runner, language), range(programs)))
    return round(programs / (time.perf_counter() - started), 1)


def overhead(folder: Path) -> Iterator[dict[str, object]]:
    for language in SOURCES:
        with Cluster(folder) as cluster:
            cluster.start_worker(language=language)
            runners = (LocalRunner(), ClusterRunner(cluster.url))
            times = [[run_one(runner, language) for runner in runners] for _ in range(100)]
            local, remote = (1000 * statistics.median(side) for side in zip(*times, strict=True))
            figures = {"local_ms": round(local, 1), "broker_adds_ms": round(remote - local, 1)}
            cpu = time.process_time()
            rate = programs_a_second(runners[1], language, 280)
            figures["coordinator_cpu_ms"] = round((time.process_time() - cpu) / 0.3, 2)
            yield {"language": language, **figures, "programs_a_second": rate}


def scaling(folder: Path) -> Iterator[dict[str, object]]:
    with Cluster(folder) as cluster:
        runner, rates = ClusterRunner(cluster.url), []
        for core in (0, 1):
            cluster.start_worker(language="cpp", prefix=("taskset", "-c", core))
            rates.append(programs_a_second(runner, "cpp", 200))
    yield {"one_worker": rates[0], "two_workers": rates[1], "ratio": round(rates[1] / rates[0], 2)}


def mishaps(folder: Path, data: Path, server: Path) -> Iterator[dict[str, object]]:
    replay = [sys.executable, server, data / "recorded.jsonl"]
    # The stand-in complains of each connection that a kill breaks.
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*replay, "--latency", "0.3"], text=True, **pipes) as model:
        assert model.stdout
        grade = [sys.executable, "-m", "eiplgrader", "grade", data / "questions"]
        grade += [data / "responses.csv", "--model", "openai/replay", "--concurrency", "32"]
        grade += ["--base-url", model.stdout.readline().strip(), "--out"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        try:
            subprocess.run([*grade, folder / "alone"], check=True, **quiet)
            for mishap in ("none", "worker killed", "redis restarted", "coordinator killed"):
                with Cluster(folder) as cluster:
                    worker, _ = cluster.start_worker(), cluster.start_worker()
                    command = [*grade, folder / mishap, "--broker", cluster.url]
                    started, run = time.perf_counter(), subprocess.Popen(command, **quiet)
                    await_grades(folder / mishap, len(grades(folder / "alone")) // 3)
                    assert run.poll() is None, "the class was over before the mishap"
                    if mishap == "worker killed":
                        worker.kill()
                    elif mishap == "redis restarted":
                        cluster.restart_redis()
                    elif mishap == "coordinator killed":
                        run.kill()
                        run.wait()
                        run = subprocess.Popen(command, **quiet)
                    status, seconds = run.wait(), round(time.perf_counter() - started, 1)
                alone, here = (grades(folder / name) for name in ("alone", mishap))
                same = sum(one == other for one, other in zip(alone, here, strict=True))
                yield {
                    "mishap": mishap,
                    "exit": status,
                    "s": seconds,
                    "same": f"{same}/{len(alone)}",
                }
        finally:
            model.kill()


def await_grades(folder: Path, wanted: int) -> None:
    while True:
        time.sleep(0.1)
        with suppress(sqlite3.OperationalError):  # not made yet
            address = f"{(folder / 'class.sqlite').as_uri()}?mode=ro"
            with closing(sqlite3.connect(address, uri=True)) as store:
                if store.execute("SELECT count(*) FROM assessments").fetchone()[0] >= wanted:
                    return


def grades(folder: Path) -> list[list[object]]:
    rows = map(json.loads, (folder / "grades.jsonl").read_bytes().splitlines())
    # Not the feedback, which quotes a result: some recorded programs shuffle at random.
    return [[row[key] for key in ("student", "verdict", "reason", "score")] for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--mishaps", nargs=2, type=Path, metavar=("DATA", "SERVER"), help="as for classroom.py"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.mishaps:
            os.environ["OPENAI_API_KEY"] = "none"
            parts = [mishaps(folder, *options.mishaps)]
        else:
            parts = [overhead(folder), scaling(folder)]
        for part in parts:
            for figures in part:
                print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()

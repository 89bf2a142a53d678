"""Run many programs, good and bad, and count what the process holds after each tenth of them."""

import argparse
import gc
import json
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from eiplgrader import CodeTester

CASES = [
    {"parameters": {"x": x}, "expected": x, "parameter_types": {"x": "int"}, "expected_type": "int"}
    for x in range(3)
]
RIGHT = {
    "c": "int foo(int x) { return x + N - N; }",
    "cpp": "int foo(int x) { return x + N - N; }",
    "go": "func foo(x int) int { return x + N - N }",
    "haskell": "foo :: Int -> Int\nfoo x = x + N - N",
    "java": "static int foo(int x) { return x + N - N; }",
    "javascript": "function foo(x) { return x + N - N; }",
    "rust": "fn foo(x: i32) -> i32 { x + N - N }",
    "typescript": "function foo(x: number) { return x + N - N; }",
}
WRONG = [
    ("python", "def foo(x):\n    while True: N"),
    ("python", "import os\ndef foo(x): os._exit(N % 7)"),
    ("python", "def foo(x): return N +"),
    ("c", "int foo(int x) { return *(volatile int *)0 + N; }"),
    ("java", "static int foo(int x) { return N +; }"),
    ("javascript", "function foo(x) { for (;;) N; }"),
]
MIX = [(*program, True) for program in RIGHT.items()] + [(*program, False) for program in WRONG]
MIX += [("python", "def foo(x): return x + N - N", True)] * (50 - len(MIX))


def run_one(number):
    language, code, right = MIX[number % len(MIX)]
    timeout = 5 if right else 0.05
    tester = CodeTester(code.replace("N", str(number)), CASES, language=language, timeout=timeout)
    assert tester.run_tests().was_successful() == right, (language, code)


def held(folder):
    gc.collect()
    time.sleep(1)  # for processes that are on their way out
    process = psutil.Process()
    return {
        "processes": len(process.children(recursive=True)),
        "threads": process.num_threads(),
        "descriptors": process.num_fds(),
        "files": sum(1 for _ in folder.rglob("*")),
        "megabytes": process.memory_info().rss // 2**20,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=10_000)
    total = parser.parse_args().programs
    with tempfile.TemporaryDirectory() as folder:
        tempfile.tempdir = os.environ["TMPDIR"] = folder
        for start in range(0, total, step := total // 10):
            with ThreadPoolExecutor(4) as pool:
                list(pool.map(run_one, range(start, start + step)))
            figures = {"benchmark": "leaks", "programs": start + step, **held(Path(folder))}
            print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()

"""Run the benchmarks one after another; each prints lines of JSON. See docs/performance.md."""

import argparse
import subprocess
import sys
from pathlib import Path

TIMER, SERVER = Path("bench/time_tester.py"), Path("bench/replay_server.py")
PUBLISHED, CLASS = Path("data/polyglot.jsonl"), Path("data/studenteval")
ORIGINAL = "--original"
# A script, and its arguments. A Path is one inside --data.
RUNS = [
    ("startup", ORIGINAL),
    ("verdicts", Path("cases/verdicts.jsonl")),
    ("programs", TIMER, PUBLISHED, ORIGINAL),
    ("classroom", CLASS, SERVER),
    ("classroom", CLASS, SERVER, "--latency=0", "--fault-rate=0.1"),
    ("scale",),
    ("growth",),
    ("leaks",),
    ("serve", CLASS, SERVER),
    ("cluster",),
    ("cluster", "--mishaps", CLASS, SERVER),
    ("formats",),
    ("screening", CLASS, "--programs", PUBLISHED),
    ("embedded_model",),
    ("embedded_class", CLASS),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", metavar="SCRIPT", help="default: all")
    parser.add_argument("--data", type=Path, help="the folder of workloads")
    parser.add_argument(ORIGINAL, metavar="PYTHON", help="has the original EiplGrader")
    args = parser.parse_args()
    failed = []
    for script, *words in RUNS:
        if args.only and script not in args.only:
            continue
        if not args.data and any(isinstance(word, Path) for word in words):
            print(f"# {script}: skipped, as it needs DATA", flush=True)
            continue
        if ORIGINAL in words:
            words[-1:] = [ORIGINAL, args.original] if args.original else []
        words = [args.data.absolute() / w if isinstance(w, Path) else w for w in words]
        print(f"# {script}", flush=True)
        if subprocess.call([sys.executable, Path(__file__).with_name(f"{script}.py"), *words]):
            failed.append(script)
    return f"These failed: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main())

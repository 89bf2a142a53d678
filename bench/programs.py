"""Time `CodeTester` by language, and with --original the original EiplGrader beside it.

TIMER is a script that prints, for each language, the `first_ms` and `mean_ms` of a standard
workload. PUBLISHED is a file for verdicts.py. Its ratios are over the programs that both pass,
since a program that fails to compile costs the original less.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean, mean

SLOW_IN_THE_ORIGINAL = ("java", "haskell", "cpp", "go", "javascript", "c")
YARDSTICKS = {"rust": "cpp", "typescript": "javascript"}
VERDICTS = Path(__file__).with_name("verdicts.py")


def lines_of(*command):
    with tempfile.TemporaryDirectory() as folder:  # the original leaves files where it runs
        run = subprocess.run(list(map(str, command)), capture_output=True, text=True, cwd=folder)
    lines = [json.loads(line) for line in run.stdout.splitlines() if line.startswith('{"')]
    return lines or sys.exit(run.stderr)


def standard(language, args):
    count = 1000 if language == "python" else 100
    (ours,) = lines_of(sys.executable, args.timer, language, "--count", count)
    if not args.original:
        return ours
    count = count if language == "python" else 6
    (theirs,) = lines_of(args.original, args.timer, language, "--count", count)
    return ours | {
        "original_first_ms": theirs["first_ms"],
        "original_ms": theirs["mean_ms"],
        "times_faster": round(theirs["mean_ms"] / ours["mean_ms"], 2),
    }


def published(language, args):
    command = VERDICTS, args.published, language, "--each"
    *ours, summary = lines_of(sys.executable, *command)
    if not args.original or language in YARDSTICKS:
        return summary
    every = 1 if language == "python" else args.every
    *theirs, _ = lines_of(args.original, *command, "--every", every)
    warm = {line["id"]: line["ms"] for line in ours[1:] if line["right"]}
    pairs = [(warm[t["id"]], t["ms"]) for t in theirs if t["right"] and t["id"] in warm]
    if not pairs:
        return summary | {"both_pass": 0}
    ours_ms, theirs_ms = map(mean, zip(*pairs, strict=True))
    return summary | {
        "original_tried": len(theirs),
        "both_pass": len(pairs),
        "ours_ms": round(ours_ms, 1),
        "original_ms": round(theirs_ms, 1),
        "times_faster": round(theirs_ms / ours_ms, 2),
    }


def report(measure, languages, args):
    found = {}
    for language in languages:
        figures = found[language] = measure(language, args)
        if other := YARDSTICKS.get(language):
            figures[f"times_{other}"] = round(figures["mean_ms"] / found[other]["mean_ms"], 2)
        print(json.dumps({"benchmark": measure.__name__, **figures}), flush=True)
    ratios = [found[language].get("times_faster") for language in SLOW_IN_THE_ORIGINAL]
    if all(ratios):
        figures = {"geometric_mean": round(geometric_mean(ratios), 1)}
        print(json.dumps({"benchmark": measure.__name__, **figures}), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("timer", metavar="TIMER", type=lambda text: Path(text).absolute())
    parser.add_argument("published", metavar="PUBLISHED", type=lambda text: Path(text).absolute())
    parser.add_argument("--original", metavar="PYTHON", type=lambda text: Path(text).absolute())
    parser.add_argument("--every", type=int, default=4, help="the original tries one in this many")
    args = parser.parse_args()
    for language in SLOW_IN_THE_ORIGINAL:  # one-time cache builds are not timed
        lines_of(sys.executable, args.timer, language, "--count", 3)
    report(standard, [*SLOW_IN_THE_ORIGINAL, "python"], args)
    report(published, [*SLOW_IN_THE_ORIGINAL, "python", *YARDSTICKS], args)


if __name__ == "__main__":
    main()

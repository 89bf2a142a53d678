"""Time importing the package and `--help`, each in a new process: the median of 15."""

import argparse
import json
import statistics
import subprocess
import sys
import time

IMPORTS = ("import eiplgrader", "from eiplgrader import CodeGenerator, CodeTester")
ORIGINAL_IMPORT = "import eiplgrader.codegen, eiplgrader.tester"


def import_ms(python, statement):
    script = f"import time; t = time.perf_counter(); {statement}; print(time.perf_counter() - t)"
    times = (float(subprocess.check_output([python, "-c", script])) for _ in range(15))
    return round(1000 * statistics.median(times), 1)


def help_seconds():
    started = time.perf_counter()
    subprocess.check_output([sys.executable, "-m", "eiplgrader", "--help"])
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--original", metavar="PYTHON")
    args = parser.parse_args()
    figures = {statement: import_ms(sys.executable, statement) for statement in IMPORTS}
    figures["--help"] = round(1000 * statistics.median(help_seconds() for _ in range(15)), 1)
    if args.original:
        for statement in (IMPORTS[0], ORIGINAL_IMPORT):
            figures[f"original: {statement}"] = import_ms(args.original, statement)
    print(json.dumps({"benchmark": "start-up, ms", **figures}))


if __name__ == "__main__":
    main()

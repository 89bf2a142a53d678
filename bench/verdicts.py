"""Check verdicts, and time them, on a JSON Lines file of programs with their tests.

Each line has `id`, `language`, `function_name`, `code`, and `test_cases` or one `test_case`. It may
have `inplace`, `should_pass` (true unless given) and `error_starts`. Only the public API is used,
so another implementation's interpreter can run this too.
"""

import argparse
import json
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

from eiplgrader.tester import CodeTester


def fault_in(program: dict[str, Any]) -> str | None:
    cases = program.get("test_cases") or [program["test_case"]]
    try:
        result: Any = CodeTester(
            code=program["code"],
            test_cases=cases,
            function_name=program["function_name"],
            language=program["language"],
            inplace=program.get("inplace", "0"),
        ).run_tests()
    except Exception as error:
        return repr(error)
    failed = [row for row in result.test_results if not row["pass"]]
    if program.get("should_pass", True):
        return str(failed[0]) if failed else None
    if not failed:
        return "passed, but should not"
    right_error = (failed[0]["error"] or "").startswith(program.get("error_starts", ""))
    return None if right_error else str(failed[0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path)
    parser.add_argument("languages", nargs="*")
    parser.add_argument("--every", type=int, default=1, help="take every Nth of each language")
    parser.add_argument("--each", action="store_true", help="print a line for each program")
    options = parser.parse_args()
    by_language = defaultdict(list)
    for line in options.programs.read_text(encoding="utf-8").split("\n"):
        if line.strip():
            program = json.loads(line)
            by_language[program["language"]].append(program)
    wrong = 0
    for language in options.languages or by_language:
        times, right = [], 0
        for program in by_language[language][:: options.every]:
            started = time.perf_counter()
            fault = fault_in(program)
            times.append((time.perf_counter() - started) * 1000)
            right += fault is None
            if options.each:
                print(json.dumps({"id": program["id"], "right": not fault, "ms": times[-1]}))
            elif fault:
                print(f"{program['id']}: {fault[:600]}", file=sys.stderr)
        wrong += len(times) - right
        figures = {"programs": len(times), "right": right, "first_ms": round(times[0], 1)}
        mean = round(statistics.mean(times[1:] or times), 2)
        print(json.dumps({"language": language, **figures, "mean_ms": mean}), flush=True)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())

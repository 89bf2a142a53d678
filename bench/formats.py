"""Time reading a table and writing a class's outputs. Prints one JSON line for each step.

Every answer and every generated program is distinct, which is the report's worst case.
Each step runs in a process of its own, so that its peak memory is its own.
"""

import argparse
import csv
import json
import multiprocessing
import resource
import shutil
import tempfile
import time
from pathlib import Path

from eiplgrader.formats.gradebooks import GRADEBOOKS
from eiplgrader.formats.outputs import export_gradebook, write_outputs
from eiplgrader.formats.responses import read_responses
from eiplgrader.store import Store, records

TITLES = {f"q{number}": f"Question {number}" for number in range(10)}
COLUMNS = ["student", "question", "response"]
CODE = """def foo(nums):
    total{0} = 0
    for n in nums:
        if n % 2 == 0:
            total{0} += 1
    return total{0}
"""


def table_rows(answers):
    for number in range(answers):
        text = f'counts the even numbers in the list, then "returns" that count ({number})'
        yield [f"s{number // 10:06}", f"q{number % 10}", text]


def assessment(number):
    wrong_by = number % 7 if number % 3 == 0 else 0
    tests = tuple(
        records.CaseResult(f"foo([1, 2, 3, {n}])", str(n), str(n + wrong_by), not wrong_by)
        for n in range(8)
    )
    segments = (records.Segment("counts", (2, 5, 6)), records.Segment("even numbers", (3, 4)))
    vote = records.Vote.FAILED if wrong_by else records.Vote.PASSED
    variants = tuple(
        records.Variant("p" * 300, code, code, vote, tests=tests, segments=segments)
        for code in (CODE.format(f"_{number}_{place}") for place in range(3))
    )
    verdict, reason = ("incorrect", "failed_tests") if wrong_by else ("correct", "passed")
    evidence = records.Evidence("a/model", variants, shown=0)
    return records.Assessment(verdict, reason, "Feedback for the student.", "", evidence)


def prepare(folder, answers):
    import openpyxl

    with (folder / "answers.csv").open("w", newline="") as file:
        csv.writer(file).writerows([COLUMNS, *table_rows(answers)])
    with (folder / "answers.jsonl").open("w") as file:
        for row in table_rows(answers):
            print(json.dumps(dict(zip(COLUMNS, row, strict=True))), file=file)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [COLUMNS, *table_rows(answers)]:
        sheet.append(row)
    book.save(folder / "answers.xlsx")
    with Store(folder, create=True) as store, store.database.transaction():
        for name, title in TITLES.items():
            question = records.QuestionRecord(name, title, "python", "", CODE.format(""), "", 1)
            store.put_question(question, "basis")
        store.import_responses(records.Response(*row) for row in table_rows(answers))
        for number, (_, name, text) in enumerate(table_rows(answers)):
            store.put_assessment(records.answer_key(name, text), "basis", assessment(number))


def read(folder, name):
    return {"read": len(read_responses(folder / name, TITLES).responses)}


def write(folder):
    with Store(folder) as store:
        write_outputs(store, folder)
    return {"report_mb": round((folder / "report.html").stat().st_size / 1e6, 1)}


def export(folder, system):
    with Store(folder) as store:
        return {"rows": export_gradebook(store, folder, system, None).rows}


def measured(step, *arguments):
    start, cpu = time.perf_counter(), time.process_time()
    figures = step(*arguments)
    return figures | {
        "seconds": round(time.perf_counter() - start, 2),
        "cpu_seconds": round(time.process_time() - cpu, 2),
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    }


def browse(folder):
    from playwright.sync_api import sync_playwright

    search = """() => {
        const box = document.querySelector("[name=words]"), start = performance.now();
        box.value = "count (99";
        box.dispatchEvent(new Event("input", {bubbles: true}));
        document.body.offsetHeight;
        return performance.now() - start;
    }"""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"],
        )
        page = browser.new_page()
        start = time.perf_counter()
        page.goto((folder / "report.html").as_uri(), timeout=0)
        page.wait_for_selector("#results summary")
        seconds = round(time.perf_counter() - start, 2)
        return {"seconds": seconds, "search_ms": round(page.evaluate(search))}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, nargs="+", default=[10_000, 100_000])
    args = parser.parse_args()
    steps = [
        *((f"read {kind}", read, f"answers.{kind}") for kind in ("csv", "jsonl", "xlsx")),
        ("write outputs", write),
        *((f"export {system}", export, system) for system in GRADEBOOKS),
    ]
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for answers in args.answers:
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                pool.apply(prepare, (folder, answers))
                for label, step, *arguments in steps:
                    figures = pool.apply(measured, (step, folder, *arguments))
                    print(json.dumps({"step": label, "answers": answers, **figures}), flush=True)
                if shutil.which("chromium"):
                    print(json.dumps({"step": "open report", "answers": answers, **browse(folder)}))


if __name__ == "__main__":
    main()

"""Count what screening stops: real prose answers, which should pass, and code, which should not."""

import argparse
import csv
import json
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from eiplgrader.grading.question_file import read_questions
from eiplgrader.grading.screening import screen

DISGUISES = {
    "as it is": lambda code: code,
    "on one line": lambda code: " ".join(code.split()),
    "fenced, with words": lambda code: f"Here is what it does:\n```\n{code}\n```\nThanks!",
}


def measure(name, answers, show):
    counts, started = Counter(), time.process_time()
    for question, text in answers:
        found = screen(question, text)
        outcome = "through" if found is None else "zero" if found.certain else "review"
        counts[outcome] += 1
        if outcome in show:
            print(json.dumps({"set": name, "outcome": outcome, "text": text}))
    each = round((time.process_time() - started) / len(answers) * 1e6)
    totals = {outcome: counts[outcome] for outcome in ("through", "review", "zero")}
    print(json.dumps({"set": name, "answers": len(answers), **totals, "microseconds_each": each}))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", type=Path, help="a folder with questions/ and responses.csv")
    parser.add_argument("--programs", type=Path, help="JSON lines, each with a program as `code`")
    parser.add_argument("--show", action="store_true", help="print each answer that is misjudged")
    args = parser.parse_args()

    questions = read_questions(args.answers / "questions")
    with (args.answers / "responses.csv").open(encoding="utf-8", newline="") as file:
        prose = [(questions[row["question"]], row["response"]) for row in csv.DictReader(file)]
    measure("prose", prose, ("review", "zero") if args.show else ())
    if args.programs:
        lines = args.programs.read_text(encoding="utf-8").splitlines()
        programs, other = [json.loads(line)["code"] for line in lines], prose[0][0]
        missed = ("through",) if args.show else ()
        for name, disguise in DISGUISES.items():
            own = [(replace(other, code=code), disguise(code)) for code in programs]
            measure(f"the question's code, {name}", own, missed)
            measure(f"other code, {name}", [(other, text) for _, text in own], missed)


if __name__ == "__main__":
    main()

"""The answers, as JSON inside the report, which the page's script draws a few at a time."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from typing import IO, Self

from eiplgrader.formats.highlight import line_numbers, phrase_pieces
from eiplgrader.store.records import Grade, Variant, answer_key

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class DataWriter:
    """Writes `[table, fields]` entries. Each is written once, and later ones cite its number.

    `TABLES` in report.js names the fields.
    """

    def __init__(self, file: IO[str]) -> None:
        self._file = file
        self._numbers: defaultdict[str, dict[bytes, int]] = defaultdict(dict)
        self._answers: dict[str, int] = {}
        self._separator = ""

    def __enter__(self) -> Self:
        self._file.write('<script type="application/json" id="data">[')
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.write("]</script>\n")

    def add(self, grade: Grade, mistake: int) -> None:
        response, override = grade.response, grade.override
        key = answer_key(response.question, response.text)
        if key not in self._answers:
            self._answers[key] = self._answer(grade)
        fields = [
            response.student,
            response.details.get("name", ""),
            self._answers[key],
            grade.verdict,
            grade.reason,
            grade.score,
            mistake,
            override and [override.time, override.note],
        ]
        self._write("grades", _encode(fields))

    def _answer(self, grade: Grade) -> int:
        assessment, text = grade.assessment, grade.response.text
        evidence = assessment.evidence
        finding = [assessment.verdict, assessment.reason, assessment.feedback, assessment.note]
        variants = [
            [self._program(variant), *_colouring(text, variant)] for variant in evidence.variants
        ]
        fields = [grade.response.question, text, grade.points, self._once("findings", finding)]
        return self._once("answers", [*fields, variants, evidence.shown or 0])

    def _program(self, variant: Variant) -> int:
        run = [
            [test.call, test.expected, test.error or test.actual, test.passed]
            for test in variant.tests
        ]
        fields = [variant.code, variant.vote, variant.problem, self._once("runs", [run])]
        return self._once("programs", fields)

    def _once(self, table: str, fields: Sequence[object]) -> int:
        text = _encode(fields)
        key = hashlib.blake2b(text.encode(errors="replace"), digest_size=12).digest()
        numbers = self._numbers[table]
        if key not in numbers:
            numbers[key] = len(numbers)
            self._write(table, text)
        return numbers[key]

    def _write(self, table: str, fields: str) -> None:
        # With no "<" in it, nothing can end the script element.
        inert = fields.replace("<", "\\u003c")
        self._file.write(f'{self._separator}["{table}",{inert}]')
        self._separator = ",\n"


def _colouring(text: str, variant: Variant) -> list[object]:
    if not variant.segments:
        return []
    return [phrase_pieces(text, variant.segments), line_numbers(variant.segments)]

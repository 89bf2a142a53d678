"""Everything about one class, in one SQLite file."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any, Self

from eiplgrader.errors import InvalidValueError
from eiplgrader.store.database import Database, StoreError
from eiplgrader.store.records import (
    PENDING,
    Assessment,
    Evidence,
    Grade,
    Override,
    QuestionRecord,
    Reason,
    Response,
    Verdict,
    answer_key,
    storable,
)

FILE_NAME = "class.sqlite"
_PAGE = 500

_JOINS = """
LEFT JOIN questions q ON q.id = {r}.question
LEFT JOIN assessments a ON a.answer = {r}.answer AND a.basis = q.basis
LEFT JOIN overrides o ON o.id =
    (SELECT max(id) FROM overrides WHERE student = {r}.student AND answer = {r}.answer)
"""
_GRADES = f"""
SELECT r.id, r.student, r.question, r.text, r.details, r.submitted_at, coalesce(q.points, 1),
       o.verdict, o.score, o.note, o.time, a.verdict, a.reason, a.feedback, a.note, {{evidence}}
FROM responses r {_JOINS.format(r="r")}
WHERE r.id > ? AND {{conditions}} ORDER BY r.id LIMIT {{page}}
"""
# An undecided attempt may yet earn every point, so only one that has earned them outranks it.
_BEST_ATTEMPT = f"""
SELECT rival.id FROM responses rival INDEXED BY responses_by_student {_JOINS.format(r="rival")}
WHERE rival.student = r.student AND rival.question = r.question AND rival.current
ORDER BY coalesce(
    o.score / q.points,
    CASE coalesce(o.verdict, a.verdict) WHEN 'correct' THEN 1 WHEN 'incorrect' THEN 0 END,
    1 - 1e-9
) DESC, o.verdict IS NULL, rival.id DESC LIMIT 1
"""
_SUBMITTED = "SELECT 1 FROM responses WHERE student = r.student AND question = r.question"
_COUNTS = f"r.current AND (NOT EXISTS ({_SUBMITTED} AND NOT imported) OR r.id = ({_BEST_ATTEMPT}))"
_INSERT_RESPONSE = """
INSERT INTO responses
    (student, question, text, details, submitted_at, answer, imported, request_key)
VALUES (?, ?, ?, ?, ?, ?, ?, ?)
"""


class Store:
    """Safe to share between threads and processes. With no folder it lives in memory."""

    def __init__(self, folder: Path | None = None, *, create: bool = False) -> None:
        self.folder = folder
        path = folder / FILE_NAME if folder else None
        if path and not path.exists():
            if not create:
                raise StoreError(f"{folder} holds no graded class: it has no {FILE_NAME}.")
            if not path.parent.exists():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                # A course is often a repository, where `git add .` would publish students' work.
                (ignored := path.with_name(".gitignore")).touch(mode=0o600)
                ignored.write_text("*\n")
            path.touch(mode=0o600)
        self.database = Database(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    @contextmanager
    def sole_grader(self, advice: str = "Let it finish, or stop it.") -> Iterator[None]:
        """Hold while grading: two graders would pay twice and replace each other's responses."""
        from filelock import FileLock, Timeout

        if self.folder is None:
            yield
            return
        try:
            held = FileLock(self.folder / ".lock").acquire(blocking=False)
        except Timeout:
            raise StoreError(
                f"Another eiplgrader is grading into {self.folder}, or serving it. {advice}"
            ) from None
        with held:
            yield

    def setting(self, name: str) -> Any:
        rows = self.database.read("SELECT value FROM settings WHERE name = ?", [name])
        return json.loads(rows[0][0]) if rows else None

    def set_setting(self, name: str, value: object) -> None:
        """Keep a JSON value about the class as a whole, such as the layout of its export."""
        self.database.query("REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value)])

    def put_question(self, question: QuestionRecord, basis: str) -> None:
        """From now on, only assessments made on this `basis` count for the question."""
        self.database.query(
            "REPLACE INTO questions VALUES (?, ?, ?, ?)",
            [question.id, basis, question.points, _to_json(question)],
        )

    def questions(self) -> dict[str, QuestionRecord]:
        rows = self.database.read("SELECT id, record FROM questions ORDER BY id")
        return {name: _from_json(QuestionRecord, record) for name, record in rows}

    def keep_questions(self, names: Iterable[str]) -> None:
        """Drop every other question that no response refers to, such as one since renamed."""
        self.database.query(
            """DELETE FROM questions WHERE id NOT IN (
                SELECT value FROM json_each(?) UNION SELECT question FROM responses WHERE current
            )""",
            [json.dumps([*names])],
        )

    def import_responses(self, responses: Iterable[Response]) -> int:
        """Take these in place of the last import, or change nothing if reading them fails.

        What students submitted stays, and the better answer counts.
        Returns how many of the last import's students and questions are missing from this one.
        """
        replaced = """EXISTS (SELECT 1 FROM responses INDEXED BY responses_by_student
            WHERE id > :last AND student = old.student AND question = old.question {})"""
        with self.database.transaction(durable=True) as connection:
            [(last,)] = connection.execute("SELECT coalesce(max(id), 0) FROM responses")
            connection.executemany(_INSERT_RESPONSE, (_row(r, imported=True) for r in responses))

            def change(action: str, condition: str) -> int:
                sql = f"{action} WHERE id <= :last AND imported AND {condition}"
                return connection.execute(sql, {"last": last}).rowcount

            # An answer that has left the file stays, so that `forget` knows whose it was.
            change("DELETE FROM responses AS old", replaced.format("AND answer = old.answer"))
            change("UPDATE responses AS old SET current = 0", replaced.format(""))
            return change("UPDATE responses SET current = 0", "current")

    def submit(
        self, response: Response, request_key: str | None = None, *, keep_best: bool = False
    ) -> Response:
        """Store a student's latest attempt on disk.

        It replaces their earlier ones, or with `keep_best` counts only if none of them is better.
        """
        response = replace(response, submitted_at=response.submitted_at or now())
        with self.database.transaction(durable=True) as connection:
            if not keep_best:
                connection.execute(
                    """UPDATE responses SET current = 0
                    WHERE student = ? AND question = ? AND NOT imported""",
                    [response.student, response.question],
                )
            row = _row(response, imported=False, request_key=request_key)
            return replace(response, id=connection.execute(_INSERT_RESPONSE, row).lastrowid)

    def grades(
        self,
        *,
        student: str | None = None,
        question: str | None = None,
        text: str | None = None,
        verdict: Verdict | None = None,
        earlier_attempts: bool = False,
        evidence: bool = True,
    ) -> Iterator[Grade]:
        """Stream grades in input order. `text`, with `question`, picks identical answers."""
        conditions = {
            "r.student = ?": student,
            "r.question = ?": question,
            "r.answer = ?": None if text is None else answer_key(question or "", text),
            "coalesce(o.verdict, a.verdict, 'error') = ?": verdict,
            f"(? AND (r.current OR NOT r.imported) OR {_COUNTS})": earlier_attempts,
        }
        given = {sql: value for sql, value in conditions.items() if value is not None}
        return self._grades(given, evidence)

    def grade(self, response_id: int) -> Grade | None:
        return next(self._grades({"r.id = ?": response_id}, evidence=True), None)

    def unfinished(self, questions: Iterable[str] | None = None) -> Iterator[Response]:
        """Responses, earlier attempts too, that are not graded yet or ended in an error."""
        conditions: dict[str, object] = {
            "coalesce(a.verdict, 'error') = ?": Verdict.ERROR,
            "(r.current OR r.imported = ?)": False,
        }
        if questions is not None:
            conditions["r.question IN (SELECT value FROM json_each(?))"] = json.dumps([*questions])
        return (grade.response for grade in self._grades(conditions, evidence=False))

    def put_assessment(self, answer: str, basis: str, assessment: Assessment) -> None:
        found = [assessment.verdict, assessment.reason, assessment.feedback, assessment.note]
        self.database.query(
            "REPLACE INTO assessments VALUES (?, ?, ?, ?, ?, ?, ?)",
            [answer, basis, *map(storable, found), _to_json(assessment.evidence)],
        )

    def assessment(self, answer: str, basis: str) -> Assessment | None:
        rows = self.database.read(
            """SELECT verdict, reason, feedback, note, evidence FROM assessments
            WHERE answer = ? AND basis = ?""",
            [answer, basis],
        )
        return _assessment(rows[0]) if rows else None

    def override(
        self,
        response: Response,
        verdict: Verdict | None,
        *,
        score: float | None = None,
        note: str = "",
        time: str | None = None,
    ) -> None:
        """Settle a response for as long as its text stays the same. None withdraws that."""
        if verdict not in (Verdict.CORRECT, Verdict.INCORRECT, None):
            raise InvalidValueError("An override's verdict is 'correct' or 'incorrect'.")
        answer = answer_key(response.question, response.text)
        with self.database.transaction(durable=True) as connection:
            connection.execute(
                "INSERT INTO overrides VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                [response.student, answer, verdict, score, storable(note), time or now()],
            )

    def settle(
        self,
        grade: Grade,
        verdict: Verdict | None,
        *,
        score: float | None = None,
        note: str = "",
        identical: bool = False,
    ) -> list[Grade]:
        """Override a grade and, if asked, identical answers that were not settled otherwise.

        Returns them as they were before. Their overrides are equal, down to the time.
        """
        if score is not None and not (verdict and 0 <= score <= grade.points):
            raise InvalidValueError(
                f"A score goes with correct or incorrect, and is from 0 to {grade.points:g}."
            )
        with self.database.transaction(durable=True):
            settled = [
                other
                for other in (self.identical_to(grade.response) if identical else [grade])
                if not identical
                or not other.override
                or (grade.override and (other.verdict, other.score) == (grade.verdict, grade.score))
            ]
            time = now()
            for each in settled:
                self.override(each.response, verdict, score=score, note=note, time=time)
        return settled

    def identical_to(self, response: Response) -> list[Grade]:
        """One grade for each student who gave this answer, in any attempt."""
        same = self.grades(
            question=response.question, text=response.text, earlier_attempts=True, evidence=False
        )
        return list({grade.response.student: grade for grade in same}.values())

    def forget(self, student: str) -> int:
        """Erase a student's responses and all made from them; return how many there were."""
        with self.database.transaction(durable=True) as connection, self._not_grading(student):
            for table in ("assessments", "replies"):
                connection.execute(
                    f"""DELETE FROM {table} WHERE answer IN (
                        SELECT answer FROM responses WHERE student = :student
                        EXCEPT SELECT answer FROM responses WHERE student != :student)""",
                    {"student": student},
                )
            for table in ("overrides", "appeals", "links"):
                connection.execute(
                    f"DELETE FROM {table} WHERE student = ? AND student != ''", [student]
                )
            count = connection.execute(
                "DELETE FROM responses WHERE student = ?", [student]
            ).rowcount
            if count:
                # A program's output can quote the answer, and nothing says whose program it was.
                connection.execute("DELETE FROM outcomes")
        self.database.scrub()
        return count

    def _not_grading(self, student: str) -> AbstractContextManager[None]:
        """A grader would store again what it is working on. It never returns to a finished one."""
        attempts = self.grades(student=student, earlier_attempts=True, evidence=False)
        if all(grade.assessment.verdict is not Verdict.ERROR for grade in attempts):
            return nullcontext()
        return self.sole_grader(
            "This student has an answer still to be graded. Wait for that, or stop the grader."
        )

    def _grades(self, conditions: dict[str, Any], evidence: bool) -> Iterator[Grade]:
        sql = _GRADES.format(
            evidence="a.evidence" if evidence else "NULL",
            conditions=" AND ".join(conditions),
            page=_PAGE,
        )
        last = 0
        while rows := self.database.read(sql, [last, *conditions.values()]):
            yield from map(_grade, rows)
            if len(rows) < _PAGE:
                return
            last = rows[-1][0]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _row(response: Response, *, imported: bool, request_key: str | None = None) -> list[object]:
    return [
        *map(storable, [response.student, response.question, response.text]),
        json.dumps(dict(response.details)),
        response.submitted_at,
        answer_key(response.question, response.text),
        imported,
        request_key,
    ]


def _grade(row: Sequence[Any]) -> Grade:
    number, student, question, text, details, submitted_at, points, ruling = row[:8]
    return Grade(
        Response(student, question, text, json.loads(details), submitted_at, number),
        _assessment(row[11:]) if row[11] else PENDING,
        int(points) if points == int(points) else points,
        Override(Verdict(ruling), *row[8:11]) if ruling else None,
    )


def _assessment(row: Sequence[Any]) -> Assessment:
    verdict, reason, feedback, note, evidence = row
    behind = _from_json(Evidence, evidence) if evidence else Evidence()
    return Assessment(Verdict(verdict), Reason(reason), feedback, note, behind)


def _to_json(record: object) -> str:
    return storable(json.dumps(record, default=vars, ensure_ascii=False, separators=(",", ":")))


def _from_json(kind: type, text: str) -> Any:
    return _reader(kind).validate_json(text)


@cache
def _reader(kind: type) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)

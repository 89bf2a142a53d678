"""Model replies and test outcomes that the class has already paid for.

Each keeps its newest rows up to a limit. A row that cannot be read is a miss, and is made again.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from eiplgrader.models import Reply
from eiplgrader.store.database import Database
from eiplgrader.values.outcomes import Outcome

MAX_ROWS = 5_000_000
MAX_OUTCOME_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class StoredReplies:
    """Filed under the answer that they were made from, so that they are forgotten with it."""

    database: Database
    max_rows: int = MAX_ROWS

    def get(self, answer: str, request: str) -> Reply | None:
        sql = "SELECT reply FROM replies WHERE answer = ? AND request = ?"
        for (text,) in self.database.read(sql, [answer, request]):
            with suppress(ValueError, TypeError, KeyError):
                return Reply.from_json(json.loads(text))
        return None

    def put(self, answer: str, request: str, reply: Reply) -> None:
        row = answer, request, json.dumps(reply.to_json())
        _add(self.database, "replies (answer, request, reply)", [row], self.max_rows)


@dataclass(frozen=True)
class StoredOutcomes:
    database: Database
    max_rows: int = MAX_ROWS

    def get_many(self, keys: Iterable[str]) -> dict[str, Outcome]:
        sql = "SELECT key, outcome FROM outcomes WHERE key IN (SELECT value FROM json_each(?))"
        found = {}
        for key, text in self.database.read(sql, [json.dumps(list(keys))]):
            with suppress(ValueError, TypeError):
                found[key] = Outcome.from_json(text)
        return found

    def put_many(self, outcomes: Mapping[str, Outcome]) -> None:
        rows = [(key, outcome.to_json()) for key, outcome in outcomes.items()]
        kept = [row for row in rows if len(row[1]) <= MAX_OUTCOME_CHARACTERS]
        _add(self.database, "outcomes (key, outcome)", kept, self.max_rows)


def _add(database: Database, target: str, rows: Sequence[tuple[str, ...]], limit: int) -> None:
    if not rows:
        return
    table, places = target.split()[0], ", ".join("?" * len(rows[0]))
    with database.transaction() as connection:
        connection.executemany(f"REPLACE INTO {target} VALUES ({places})", rows)
        connection.execute(f"DELETE FROM {table} WHERE rowid <= last_insert_rowid() - ?", [limit])

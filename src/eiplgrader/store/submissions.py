"""What the server needs to know of responses, beyond their grades."""

from dataclasses import dataclass
from datetime import datetime

from eiplgrader.store.database import Database
from eiplgrader.store.records import Response, answer_key, storable


@dataclass(frozen=True)
class Submissions:
    database: Database

    def with_key(self, request_key: str) -> int | None:
        rows = self.database.read("SELECT id FROM responses WHERE request_key = ?", [request_key])
        return rows[0][0] if rows else None

    def latest_times(self, student: str, most: int) -> list[datetime]:
        """The newest first."""
        rows = self.database.read(
            """SELECT submitted_at FROM responses WHERE student = ? AND NOT imported
            ORDER BY id DESC LIMIT ?""",
            [student, most],
        )
        return [datetime.fromisoformat(time) for (time,) in rows]

    def withdraw(self, response: Response) -> None:
        sql = "UPDATE responses SET withdrawn = 1, current = 0 WHERE id = ?"
        self.database.query(sql, [response.id])

    def set_aside(self, student: str) -> dict[int, bool]:
        """The responses that can no longer count, and whether each was withdrawn."""
        sql = "SELECT id, withdrawn FROM responses WHERE student = ? AND NOT current"
        return {number: bool(gone) for number, gone in self.database.read(sql, [student])}

    def appeal(self, response: Response, message: str) -> None:
        """Ask for a review. A second request changes nothing."""
        with self.database.transaction(durable=True) as connection:
            row = *_whose_and_what(response), storable(message)
            connection.execute("INSERT OR IGNORE INTO appeals VALUES (?, ?, ?)", row)

    def appealed(self, response: Response) -> bool:
        sql = "SELECT 1 FROM appeals WHERE student = ? AND answer = ?"
        return bool(self.database.read(sql, _whose_and_what(response)))

    def appeals(self) -> dict[int, str]:
        """Each message, by its response's id."""
        sql = """SELECT id, message FROM appeals CROSS JOIN responses USING (student, answer)
            WHERE current"""
        return dict(self.database.read(sql))


def _whose_and_what(response: Response) -> tuple[str, str]:
    """An id would not do: importing a table again gives its rows new ones."""
    return response.student, answer_key(response.question, response.text)

"""An SQLite file that threads share, with numbered migrations."""

import sqlite3
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from eiplgrader.errors import ConfigurationError

MIGRATIONS = Path(__file__).with_name("migrations")
BUSY_SECONDS = 60


class StoreError(ConfigurationError):
    """The class's file cannot be read or written."""


class Database:
    def __init__(self, path: Path | None, migrations: Path = MIGRATIONS) -> None:
        self._name = str(path or ":memory:")
        self._lock = threading.RLock()
        self._on_disk = path is not None
        self._spares: deque[sqlite3.Connection] = deque()
        with self._explained():
            self._connection = self._connect()
        try:
            # In this mode a commit outlives the process without waiting for the disk.
            self.query("PRAGMA journal_mode = WAL")
            self.query("PRAGMA synchronous = NORMAL")
            # Keys are digests, so a large class touches pages all over its indexes.
            self.query("PRAGMA cache_size = -65536")
            self.query("PRAGMA wal_autocheckpoint = 4000")
            self._migrate(sorted(migrations.glob("*.sql")))
        except BaseException:
            self.close()
            raise

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self._lock, self._explained():
            return self._connection.execute(sql, parameters).fetchall()

    def read(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        """A query that changes nothing, and so need not wait for another thread's write."""
        if self._lock.acquire(blocking=not self._on_disk):
            try:
                return self.query(sql, parameters)
            finally:
                self._lock.release()
        with self._explained():
            try:
                spare = self._spares.pop()
            except IndexError:
                spare = self._connect()
            try:
                return spare.execute(sql, parameters).fetchall()
            finally:
                self._spares.append(spare)

    @contextmanager
    def transaction(self, *, durable: bool = False) -> Iterator[sqlite3.Connection]:
        """All or nothing. A `durable` one also survives a power cut. An inner one joins in."""
        with self._lock, self._explained():
            connection = self._connection
            if connection.in_transaction:
                yield connection
                return
            try:
                if durable:
                    connection.execute("PRAGMA synchronous = FULL")
                with connection:
                    connection.execute("BEGIN IMMEDIATE")
                    yield connection
            finally:
                if durable:
                    connection.execute("PRAGMA synchronous = NORMAL")

    def scrub(self) -> None:
        """Rewrite the file and empty its log, so that no deleted row can be read back."""
        with self._lock, self._explained():
            self.query("VACUUM")
            [(busy, _, _)] = self.query("PRAGMA wal_checkpoint(TRUNCATE)")
        if busy:
            raise StoreError(f"{self._name} is being read by another program. Close it and retry.")

    def close(self) -> None:
        with self._lock:
            for connection in (*self._spares, self._connection):
                connection.close()

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(
            self._name, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )

    def _migrate(self, scripts: list[Path]) -> None:
        if self.query("PRAGMA user_version") == [(len(scripts),)]:
            return
        with self.transaction() as connection:
            [(version,)] = self.query("PRAGMA user_version")
            if version > len(scripts):
                raise StoreError(f"{self._name} was written by a newer eiplgrader. Upgrade it.")
            # executescript would commit, and let another process migrate at the same time.
            statement = ""
            for script in scripts[version:]:
                for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
                    statement += line
                    if sqlite3.complete_statement(statement):
                        connection.execute(statement)
                        statement = ""
            connection.execute(f"PRAGMA user_version = {len(scripts)}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StoreError(f"{self._name}: {error}. {_advice(error)}".strip()) from error


def _advice(error: sqlite3.Error) -> str:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return "Free some disk space and run the same command again: finished work is kept."
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return "Restore the file from a backup, or move it away to grade afresh."
    return ""

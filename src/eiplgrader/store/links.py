"""Who may use the server. A token is shown once, when it is made, and only its hash is kept."""

import hashlib
import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from eiplgrader.store.database import Database
from eiplgrader.store.records import storable


class Role(StrEnum):
    STUDENT = "student"
    STAFF = "staff"
    API = "api"


@dataclass(frozen=True)
class Holder:
    role: Role
    student: str = ""
    details: Mapping[str, str] = field(default_factory=dict)  # from the roster, for gradebooks

    @property
    def name(self) -> str:
        return self.details.get("name") or self.student


@dataclass(frozen=True)
class Links:
    database: Database

    def issue(self, holder: Holder) -> str:
        """A new token, which ends the holder's last one."""
        token = secrets.token_hex(20)
        with self.database.transaction(durable=True) as connection:
            row = holder.role, holder.student, json.dumps(dict(holder.details)), _hash(token)
            connection.execute("REPLACE INTO links VALUES (?, ?, ?, ?)", row)
        return token

    def revoke(self, holder: Holder) -> None:
        with self.database.transaction(durable=True) as connection:
            sql = "UPDATE links SET hash = NULL WHERE role = ? AND student = ?"
            connection.execute(sql, [holder.role, holder.student])

    def update_details(self, holder: Holder) -> None:
        sql = "UPDATE links SET details = ? WHERE role = ? AND student = ?"
        self.database.query(sql, [json.dumps(dict(holder.details)), holder.role, holder.student])

    def holder_of(self, token: str) -> Holder | None:
        return next(iter(self._holders("hash = ?", _hash(token))), None)

    def student(self, student: str) -> Holder | None:
        return next(iter(self._holders("role = ? AND student = ?", Role.STUDENT, student)), None)

    def students(self) -> dict[str, Holder]:
        """All who were given a link, even if it has been revoked."""
        return {holder.student: holder for holder in self._holders("role = ?", Role.STUDENT)}

    def was_issued(self, role: Role) -> bool:
        return bool(self._holders("role = ?", role))

    def _holders(self, condition: str, *values: str) -> list[Holder]:
        sql = f"SELECT role, student, details FROM links WHERE {condition}"
        rows = self.database.read(sql, values)
        return [Holder(Role(role), name, json.loads(details)) for role, name, details in rows]


def _hash(token: str) -> str:
    """A token is 160 random bits, so it needs no salt or stretching."""
    return hashlib.sha256(storable(token).encode()).hexdigest()

"""Named accounts, their passwords and their logins."""

import secrets
import sqlite3
import time
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from tonguelab.errors import NotAllowed, NotFound, TongueLabError
from tonguelab.files import content_hash
from tonguelab.project import Project
from tonguelab.team.people import Person, Role

LOGIN_SECONDS = 14 * 24 * 3600
SHORTEST_PASSWORD = 8
LONGEST_NAME = 60

_hasher = PasswordHasher()


class Accounts:
    def __init__(self, project: Project) -> None:
        self._database = project.database

    def people(self) -> list[Person]:
        rows = self._database.execute("SELECT name, role FROM people ORDER BY name")
        return [Person(*row) for row in rows]

    def exist(self) -> bool:
        return self._database.execute("SELECT 1 FROM people LIMIT 1").fetchone() is not None

    def add(self, name: str, *, role: Role, password: str) -> None:
        name = name.strip()
        # A colon would let a person pass for "model:<name>" as the author of a shape.
        if not 0 < len(name) <= LONGEST_NAME or not name.isprintable() or ":" in name:
            raise TongueLabError(f"A name has 1 to {LONGEST_NAME} characters and no colon.")
        try:
            self._database.execute(
                "INSERT INTO people VALUES (?, ?, ?)", name, role, _hashed(password)
            )
        except sqlite3.IntegrityError as error:
            raise TongueLabError(f"There is an account named {name} already.") from error

    def remove(self, name: str) -> None:
        """End the account and its logins. Its labels and history stay."""
        self._change("DELETE FROM people WHERE name = ?", name)

    def set_role(self, name: str, role: Role) -> None:
        self._change("UPDATE people SET role = ? WHERE name = ?", role, name)

    def set_password(self, name: str, password: str) -> None:
        self._change("UPDATE people SET password_hash = ? WHERE name = ?", _hashed(password), name)
        self._database.execute("DELETE FROM logins WHERE person = ? COLLATE NOCASE", name)

    def log_in(self, name: str, password: str) -> str:
        """A token that stands for the person. Only its hash is stored."""
        row = self._database.execute("SELECT * FROM people WHERE name = ?", name.strip()).fetchone()
        try:
            _hasher.verify(row["password_hash"] if row else _decoy_hash(), password)
        except VerificationError as error:
            raise NotAllowed("The name or the password is wrong.") from error
        token, now = secrets.token_urlsafe(32), time.time()
        self._database.execute("DELETE FROM logins WHERE expires_at < ?", now)
        self._database.execute(
            "INSERT INTO logins VALUES (?, ?, ?)",
            *(content_hash(token.encode()), row["name"], now + LOGIN_SECONDS),
        )
        return token

    def log_out(self, token: str) -> None:
        self._database.execute(
            "DELETE FROM logins WHERE token_hash = ?", content_hash(token.encode())
        )

    def logged_in(self, token: str) -> Person | None:
        row = self._database.execute(
            "SELECT name, role FROM logins JOIN people ON name = person"
            " WHERE token_hash = ? AND expires_at > ?",
            *(content_hash(token.encode()), time.time()),
        ).fetchone()
        return row and Person(*row)

    def _change(self, sql: str, *parameters: str) -> None:
        if not self._database.execute(sql, *parameters).rowcount:
            raise NotFound(f"There is no account named {parameters[-1]}.")


def _hashed(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise TongueLabError(f"A password has at least {SHORTEST_PASSWORD} characters.")
    return _hasher.hash(password)


@cache
def _decoy_hash() -> str:
    """Checked for unknown names, so that the time taken does not tell which names exist."""
    return _hasher.hash(secrets.token_urlsafe(32))

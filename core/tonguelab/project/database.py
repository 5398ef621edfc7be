"""The project's SQLite file, shared by threads and processes."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._local = threading.local()
        self._writing = threading.RLock()
        if not self._has_schema():
            with self.transaction():
                if not self._has_schema():  # another process may have been first
                    self._create_schema()

    def execute(self, sql: str, *parameters: Any) -> sqlite3.Cursor:
        return self._connection().execute(sql, parameters)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """The project's write lock. It also orders writes to the Labelme files. May be nested."""
        connection = self._connection()
        if connection.in_transaction:
            yield
            return
        # Threads queue on a lock, since SQLite's own wait polls and adds tens of milliseconds.
        with self._writing, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield

    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            connection = sqlite3.connect(self._path, timeout=60, isolation_level=None)
            connection.row_factory = sqlite3.Row
            for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
                connection.execute(f"PRAGMA {pragma}")
            self._local.connection = connection
        return self._local.connection

    def _has_schema(self) -> bool:
        return self.execute("PRAGMA user_version").fetchone()[0] > 0

    def _create_schema(self) -> None:
        # `executescript` would commit, and so give up the lock.
        schema = files(__package__).joinpath("schema.sql").read_text(encoding="utf-8")
        for statement in schema.split(";\n"):
            self.execute(statement)
        self.execute("PRAGMA user_version = 1")

"""The durable record of each piece of delegated work."""

import sqlite3
from pathlib import Path
from typing import Literal

FORMAT_VERSION = 1

State = Literal["started", "finished", "valid", "rejected"]


class Journal:
    """An append-only log of states, so that no later state can erase an earlier one."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._database = sqlite3.connect(folder / "journal.sqlite", isolation_level=None)
        self._database.row_factory = sqlite3.Row
        self._database.executescript(
            f"""
            CREATE TABLE IF NOT EXISTS transitions (
                session TEXT NOT NULL,
                child TEXT NOT NULL,
                state TEXT NOT NULL,
                reason TEXT,
                at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
            );
            PRAGMA user_version = {FORMAT_VERSION};
            """
        )

    def move(self, session: str, child: str, state: State, reason: str | None = None) -> None:
        self._database.execute(
            "INSERT INTO transitions (session, child, state, reason) VALUES (?, ?, ?, ?)",
            (session, child, state, reason),
        )

    def latest(self) -> list[dict[str, str | None]]:
        rows = self._database.execute(
            """SELECT * FROM transitions
            WHERE rowid IN (SELECT max(rowid) FROM transitions GROUP BY session, child)"""
        )
        return [dict(row) for row in rows]

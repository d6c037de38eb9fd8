"""The durable record of each piece of work, and the one owner of its state."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from deputy.errors import DeputyError
from deputy.system.output import json_line

FORMAT_VERSION = 1

#: For each state, those that it may follow. None is the start.
FOLLOWS: dict[str, tuple[str | None, ...]] = {
    # A child that is revived starts again.
    "started": (None, "started", "valid", "rejected"),
    "finished": (None, "started", "valid", "rejected"),
    "valid": ("finished",),
    "rejected": ("finished",),
    # A merge is a commit on no branch, so making it again after a crash is harmless.
    "merged": ("valid", "merged", "checked", "failed"),
    "checked": ("merged",),
    "failed": ("merged",),
    "accepted": ("checked",),
    "pushing": (None, "not done"),
    "done": ("pushing", "uncertain"),
    "not done": ("pushing", "uncertain"),
    "uncertain": ("pushing", "uncertain"),
}


@dataclass(frozen=True)
class Work:
    id: str
    state: str
    #: What all its transitions have recorded, the later over the earlier.
    facts: dict[str, Any]


class Journal:
    """An append-only log of transitions, so that no later state can erase an earlier one."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / "journal.sqlite"
        with self._naming_the_file():
            self._database = sqlite3.connect(self._path, isolation_level=None, timeout=30)
            self._prepare()

    @contextlib.contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
            raise DeputyError(f"{self._path}: {error}") from error

    def _prepare(self) -> None:
        (version,) = self._database.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise DeputyError(f"{self._path}: was written by a later version of deputy")
        if version == 0:
            self._database.executescript(
                f"""
                CREATE TABLE IF NOT EXISTS transitions (
                    work TEXT NOT NULL,
                    state TEXT NOT NULL,
                    facts TEXT NOT NULL,
                    at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
                );
                CREATE INDEX IF NOT EXISTS by_work ON transitions (work);
                PRAGMA user_version = {FORMAT_VERSION};
                """
            )

    def move(self, work_id: str, state: str, **facts: Any) -> Work:
        with self._naming_the_file(), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            before = self.get(work_id)
            if (before.state if before else None) not in FOLLOWS[state]:
                raise DeputyError(f"{work_id} is {before and before.state}, so cannot be {state}.")
            self._database.execute(
                "INSERT INTO transitions (work, state, facts) VALUES (?, ?, ?)",
                (work_id, state, json_line(facts).decode()),
            )
            return self._read("WHERE work = ?", work_id)[0]

    def get(self, work_id: str) -> Work | None:
        return next(iter(self._read("WHERE work = ?", work_id)), None)

    def all(self) -> list[Work]:
        return self._read("")

    def find(self, name: str) -> Work:
        """By its id, or by the child's name if only one has that."""
        found = [work for work in self.all() if name in (work.id, work.facts.get("child"))]
        if len(found) != 1:
            raise DeputyError(f"{len(found)} entries match {name}; `deputy journal` has the ids.")
        return found[0]

    def _read(self, condition: str, *values: str) -> list[Work]:
        works: dict[str, Work] = {}
        query = f"SELECT work, state, facts FROM transitions {condition} ORDER BY rowid"
        with self._naming_the_file():
            for work_id, state, facts in self._database.execute(query, values):
                earlier = works[work_id].facts if work_id in works else {}
                works[work_id] = Work(work_id, state, earlier | json.loads(facts))
        return list(works.values())

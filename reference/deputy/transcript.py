"""A saved conversation: one JSON entry a line, each naming the entry before it."""

import uuid
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

FORMAT_VERSION = 1


class Transcript:
    def __init__(self, path: Path, cwd: Path) -> None:
        self.path = path
        self._last_id: str | None = None
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        self.append("session", version=FORMAT_VERSION, cwd=str(cwd))

    @classmethod
    def create(cls, folder: Path, cwd: Path) -> "Transcript":
        name = f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}_{uuid.uuid4().hex[:8]}.jsonl"
        return cls(folder / name, cwd)

    def child_path(self, child_id: str) -> Path:
        return self.path.with_suffix("") / f"{child_id}.jsonl"

    def append(self, kind: str, **fields: Any) -> None:
        entry_id = uuid.uuid4().hex[:12]
        head = {"type": kind, "id": entry_id, "parentId": self._last_id}
        line = msgspec.json.encode(head | {"timestamp": datetime.now(UTC)} | fields)
        with self.path.open("ab") as file:
            file.write(line + b"\n")
        self._last_id = entry_id

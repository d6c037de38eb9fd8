"""A saved conversation: one JSON entry a line, each naming the entry before it."""

import contextlib
import fcntl
import hashlib
import os
import uuid
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO, Self

import msgspec

from deputy.errors import DeputyError
from deputy.system.output import json_line
from deputy.transcript.messages import AssistantMessage, Message, Text, ToolResult, notice

FORMAT_VERSION = 1
INTERRUPTED = "The process ended during this call. It may or may not have taken effect."

Entry = dict[str, Any]


def sessions_folder(user_dir: Path, cwd: Path) -> Path:
    return user_dir / "sessions" / f"{cwd.name}-{hashlib.sha256(bytes(cwd)).hexdigest()[:8]}"


class Transcript:
    def __init__(self, path: Path, take: bool = False) -> None:
        """Opens the file, or starts it."""
        self.path = path
        self._unsaved = b""
        self._lock: BinaryIO | None = None
        if take:
            self.take()
        self.entries = _read(path) if path.exists() else {}
        #: The latest entry of the current branch.
        self.leaf = next(reversed(self.entries), None)
        if not self.entries:
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            self.append("session", version=FORMAT_VERSION)

    @classmethod
    def create(cls, folder: Path) -> Self:
        return cls(folder / f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}_{uuid.uuid4().hex[:8]}.jsonl")

    @property
    def folder(self) -> Path:
        """Where this session's children keep their files."""
        return self.path.with_suffix("")

    def take(self) -> None:
        """Makes this process the session's only one, until `close` or its own end."""
        self._lock = self._lock or self.path.open("ab")
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._lock.close()
            advice = "end that one first, or start a new session"
            raise DeputyError(f"{self.path}: another deputy has it open; {advice}") from None

    def close(self, warn: Callable[[str], None]) -> None:
        try:
            self.save()
        except DeputyError as error:
            warn(f"{error}; its last entries are lost")
        if self._lock:
            self._lock.close()

    def save(self) -> None:
        """Writes what is still owed, whole or not at all. On a full disk that stays owed."""
        if not self._unsaved:
            return
        size = self.path.stat().st_size if self.path.exists() else 0
        try:
            with self.path.open("ab") as file:
                file.write(self._unsaved)
        except OSError as error:
            with contextlib.suppress(OSError):
                os.truncate(self.path, size)
            raise DeputyError(f"{self.path}: cannot be saved: {error.strerror}") from error
        self._unsaved = b""

    def append(self, kind: str, **fields: Any) -> None:
        head = {"type": kind, "id": uuid.uuid4().hex[:12], "parentId": self.leaf}
        self._write(msgspec.to_builtins(head | {"timestamp": datetime.now(UTC)} | fields))

    def branch(self, kind: str | None = None) -> list[Entry]:
        """The entries that lead to the leaf, oldest first."""
        entries, entry_id = [], self.leaf
        while entry_id:
            entries.append(self.entries[entry_id])
            entry_id = entries[-1]["parentId"]
        return [entry for entry in reversed(entries) if kind in (None, entry["type"])]

    def notes(self, name: str) -> list[Any]:
        return [entry["data"] for entry in self.branch("custom") if entry["customType"] == name]

    def fork(self, before: str) -> Self:
        """A new session that holds this branch up to an entry."""
        branch = self.branch()
        ids = [entry["id"] for entry in branch]
        if before not in ids:
            raise DeputyError(f"This branch has no entry {before}.")
        fork = self.create(self.path.parent)
        for entry in branch[1 : ids.index(before)]:
            fork._write(entry | {"parentId": fork.leaf})
        return fork

    def move_to(self, entry_id: str) -> None:
        """Goes on from an earlier entry. What came after it stays, as another branch."""
        if entry_id not in self.entries:
            raise DeputyError(f"This session has no entry {entry_id}.")
        self.leaf = entry_id
        self.append("branch")

    def messages(self, compacted: bool = True, as_saved: bool = False) -> list[Message]:
        saved: list[Message] = []
        for entry in self.branch():
            if entry["type"] == "message":
                saved += msgspec.convert([entry["message"]], list[Message])
            elif entry["type"] == "compaction" and compacted:
                saved = [notice("summary", f"A summary of the conversation:\n{entry['summary']}")]
        if as_saved:
            return saved
        answered = {each.tool_call_id for each in saved if isinstance(each, ToolResult)}
        messages: list[Message] = []
        for message in saved:
            messages.append(message)
            # A call is never run again, and never hidden: the model must know of the doubt.
            for call in message.tool_calls if isinstance(message, AssistantMessage) else ():
                if call.id not in answered:
                    messages.append(ToolResult((Text(INTERRUPTED),), call.id, call.name, True))
        return messages

    def _write(self, entry: Entry) -> None:
        self._unsaved += json_line(entry)
        self.entries[entry["id"]] = entry
        self.leaf = entry["id"]
        # A session calls `save` itself before it goes on, at a place where it can stop.
        with contextlib.suppress(DeputyError):
            self.save()


def _read(path: Path) -> dict[str, Entry]:
    whole, newline, torn = path.read_bytes().rpartition(b"\n")
    try:
        entries = {each["id"]: each for each in map(msgspec.json.decode, whole.splitlines())}
    except (msgspec.DecodeError, KeyError, TypeError) as error:
        raise DeputyError(f"{path}: is not a saved session: {error}") from error
    if any(entry.get("version", 0) > FORMAT_VERSION for entry in entries.values()):
        raise DeputyError(f"{path}: was saved by a later version of deputy")
    if torn:
        # A kill cut the last entry short. The next one must start on a line of its own.
        os.truncate(path, len(whole + newline))
    return entries

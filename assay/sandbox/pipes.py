"""Named pipes, through which code inside the target wakes a step without any polling."""

import json
import os
import shlex
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from assay.common.changes import Changes

_MARK = b"-- mark --\n"
_END = b"\0end\n"


class Log:
    """Collects the JSON lines that are appended to `path`, or else hands each to `hear`."""

    def __init__(
        self, path: Path, changes: Changes, hear: Callable[[dict[str, Any]], None] | None = None
    ) -> None:
        os.mkfifo(path)
        self.path = path
        self.entries: list[dict[str, Any]] = []
        self._changes = changes
        self._hear = hear or self.entries.append
        self._marks = threading.Semaphore(0)
        # Open for writing too, so that the pipe has no end of file between two writers.
        self._descriptor = os.open(path, os.O_RDWR)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def drained(self, event: str) -> list[dict[str, Any]]:
        """The entries of one kind, once all that has been written so far is read."""
        os.write(self._descriptor, b"\n" + _MARK)
        self._marks.acquire()
        return [entry for entry in self.entries if entry.get("event") == event]

    def close(self) -> None:
        os.write(self._descriptor, b"\n" + _END)
        self._reader.join()
        os.close(self._descriptor)

    def _read(self) -> None:
        with open(self._descriptor, "rb", closefd=False) as lines:
            for line in lines:
                if line == _END:
                    return
                if line == _MARK:
                    self._marks.release()
                elif line.strip():
                    self._hear(_entry(line))
                    self._changes.notify()


def _entry(line: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(line))
    except (ValueError, TypeError):
        return {"event": "unreadable", "line": line.decode(errors="replace")}


class Latch:
    """A shell script that blocks until it is released, and whose start and end can be seen."""

    def __init__(self, script: Path, changes: Changes) -> None:
        self.name = script.name
        self.started = False
        #: Whether it has run and is not running now.
        self.ended = False
        #: When it started and was released, as the events of replay.json.
        self.history: list[tuple[float, str]] = []
        self._runs = self._releases = 0
        self._closed = False
        self._changes = changes
        self._alive, go = (script.with_name(f".{self.name}.{end}") for end in ("alive", "go"))
        os.mkfifo(self._alive)
        os.mkfifo(go)
        self._go = os.open(go, os.O_RDWR)
        # The script holds one pipe open for as long as it lives, however it comes to die.
        script.write_text(
            f"#!/bin/sh\nexec 3> {shlex.quote(str(self._alive))}\n"
            f"read -r line < {shlex.quote(str(go))}\n"
        )
        script.chmod(0o755)
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    @property
    def unreleased(self) -> bool:
        """Whether it has been started more often than released."""
        return self._runs > self._releases

    def release(self) -> None:
        self._releases += 1
        self.history.append((time.time(), "release latch"))
        os.write(self._go, b"\n")

    def close(self) -> None:
        self._closed = True
        # Unless the script is running, the watcher is waiting for the pipe to be opened.
        while self._watcher.is_alive() and (self.ended or not self.started):
            os.close(os.open(self._alive, os.O_RDWR))
            self._watcher.join(0.01)
        os.close(self._go)

    def _watch(self) -> None:
        # Again and again, or a second run would block on the pipe where no release can reach it.
        while not self._closed:
            with self._alive.open("rb") as pipe:
                if self._closed:
                    return
                self._runs += 1
                self.history.append((time.time(), "await latch"))
                self.started, self.ended = True, False
                self._changes.notify()
                pipe.read()
            self.ended = True
            self._changes.notify()

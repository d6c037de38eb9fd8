"""A launched target, on pipes or on a terminal, and waiting for it to do something."""

import contextlib
import json
import re
import signal
import subprocess
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self, TypeVar

from assay.common.changes import Changes
from assay.common.errors import MachineTooSlow, TargetCrashed, TargetHung, waited
from assay.sandbox import census, patience
from assay.terminal import Terminal

MAX_LINE_BYTES = 4 * 1024 * 1024
MAX_STREAM_BYTES = 32 * 1024 * 1024
#: A parsed event takes many times the memory of its text.
MAX_EVENTS = 100_000
FAULTS = (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGABRT)

T = TypeVar("T")


@dataclass(frozen=True)
class Command:
    argv: Sequence[str]
    env: Mapping[str, str]
    cwd: Path
    terminal_size: tuple[int, int] = (100, 30)


class Process(ABC):
    pid: int
    command: Command

    def __init__(self, changes: Changes, patience_seconds: float) -> None:
        self._changes = changes
        self._patience_seconds = patience_seconds
        self._unresponsive = False
        self.stopped = False
        self._launched_at = time.monotonic()
        self._ended_at: float | None = None

    @property
    def seconds(self) -> float:
        """How long it has lived."""
        return (self._ended_at or time.monotonic()) - self._launched_at

    @property
    @abstractmethod
    def ending(self) -> str | None:
        """Why no more can be expected of the process; None while it runs."""

    @property
    def has_faulted(self) -> bool:
        """Whether it has died of a fault of its own, directly or inside a shell."""
        codes = (code for fault in FAULTS for code in (-fault, 128 + fault))
        return any(re.match(rf"exited with code {code}\b", self.ending or "") for code in codes)

    @abstractmethod
    def ask_to_exit(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def artifacts(self) -> dict[str, str]: ...

    def wait_for(self, what: str, find: Callable[[], T | None]) -> T:
        """Returns what `find` finds. A target that never gets there has crashed or hung."""
        if found := self.watch_for(what, find, self._patience_seconds):
            return found
        self._unresponsive = True
        raise TargetHung(waited(self._patience_seconds, what))

    def watch_for(self, what: str, find: Callable[[], T | None], seconds: float) -> T | None:
        """Like `wait_for`, for a step that will itself judge what it means if nothing comes."""
        found: T | None = None

        def is_over() -> object:
            nonlocal found
            return self._changes.halted or (found := find()) or self.ending

        self._wait_until(is_over, seconds)
        if self._changes.halted:
            raise self._changes.halted
        # What was found is kept: a screen may have been redrawn by the time of a second look.
        found = found or find()
        if not found and self.ending:
            raise TargetCrashed(f"while waiting for {what}, the target {self.ending}")
        if not found and seconds >= self._patience_seconds:
            self._changes.missed = what
        return found

    def stop(self, seconds: float | None = None) -> None:
        """Asks it to exit, and waits for that. By default it gets the whole patience."""
        seconds = self._patience_seconds if seconds is None else seconds
        if self._unresponsive or self.stopped:
            seconds = 0
        self.stopped = True
        self.ask_to_exit()
        try:
            exited = self._wait_until(lambda: self.ending, seconds)
        except MachineTooSlow as error:
            # Not raised, since what is left of the target has to be ended whatever happens.
            self._changes.halt(error)
        else:
            if not exited and seconds >= self._patience_seconds:
                self._changes.missed = "the target to exit"

    def _wait_until(self, holds: Callable[[], object], seconds: float) -> bool:
        sandbox = Path(self.command.env.get(census.MARKER, self.command.cwd))
        return patience.wait(self._changes, holds, seconds, sandbox)


class PipeProcess(Process):
    def __init__(self, command: Command, changes: Changes, patience_seconds: float) -> None:
        super().__init__(changes, patience_seconds)
        self.command = command
        #: The lines of stdout that are JSON objects.
        self.frames: list[dict[str, Any]] = []
        self.exit_code: int | None = None
        #: All that has been written to its stdin.
        self.sent = ""
        #: What was done to it and when, as the events of replay.json.
        self.history: list[tuple[float, dict[str, Any]]] = []
        self._stdout, self._stderr = bytearray(), bytearray()
        self._flood: str | None = None
        self._popen = subprocess.Popen(
            command.argv,
            env=command.env,
            cwd=command.cwd,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        self.pid = self._popen.pid
        self._readers = [
            _start(self._read, self._popen.stdout, self._stdout),
            _start(self._read, self._popen.stderr, self._stderr),
        ]
        self._waiter = _start(self._wait)

    @property
    def stdout(self) -> str:
        return self._stdout.decode(errors="replace")

    @property
    def stderr(self) -> str:
        return self._stderr.decode(errors="replace")

    @property
    def ending(self) -> str | None:
        if self._flood or self.exit_code is None:
            return self._flood
        last_words = _last_words(self.stderr or ("" if self.frames else self.stdout))
        return f"exited with code {self.exit_code}" + (f": {last_words}" if last_words else "")

    def finished(self) -> Self:
        self.wait_for("the command to end", lambda: self.exit_code is not None)
        return self

    def send(self, frame: Mapping[str, Any]) -> None:
        self.write(f"{json.dumps(frame)}\n")

    def write(self, text: str) -> None:
        assert self._popen.stdin
        self.sent += text
        self._note("write", text=text)
        # The next wait reports a target that has gone, with its exit code.
        with contextlib.suppress(BrokenPipeError):
            self._popen.stdin.write(text.encode())
            self._popen.stdin.flush()

    def ask_to_exit(self) -> None:
        assert self._popen.stdin
        if not self._popen.stdin.closed and self.exit_code is None:
            self._note("close input")
        with contextlib.suppress(BrokenPipeError):
            self._popen.stdin.close()

    def close(self) -> None:
        self._popen.kill()
        self._waiter.join()

    def artifacts(self) -> dict[str, str]:
        return {"stdout.txt": self.stdout, "stderr.txt": self.stderr}

    def _note(self, what: str, **details: Any) -> None:
        self.history.append((time.time(), {"do": what, "printed": len(self._stdout), **details}))

    def _read(self, stream: IO[bytes], kept: bytearray) -> None:
        with stream:
            while line := stream.readline(MAX_LINE_BYTES + 1):
                if not self._take(line, kept):
                    return

    def _take(self, line: bytes, kept: bytearray) -> bool:
        """Returns False for the line that is too much, and ends the process."""
        if excess := self._excess(line, kept):
            self._flood = f"was cut off for flooding its output: {excess}"
            self._popen.kill()
            self._changes.notify()
            return False
        kept += line
        if kept is self._stdout:
            if line.startswith(b"{"):
                with contextlib.suppress(ValueError, RecursionError):
                    self.frames.append(json.loads(line))
            self._changes.notify()
        return True

    def _excess(self, line: bytes, kept: bytearray) -> str | None:
        if len(line) > MAX_LINE_BYTES:
            return f"a line of more than {MAX_LINE_BYTES >> 20} MiB"
        if len(kept) + len(line) > MAX_STREAM_BYTES:
            return f"more than {MAX_STREAM_BYTES >> 20} MiB on one stream"
        if len(self.frames) >= MAX_EVENTS:
            return f"more than {MAX_EVENTS} events"
        return None

    def _wait(self) -> None:
        code = self._popen.wait()
        self._ended_at = time.monotonic()
        if code != -signal.SIGKILL:
            self._note("await exit")
        for reader in self._readers:
            # Not for ever: something that the target left running may hold the pipe open.
            reader.join(timeout=1)
        self.exit_code = code
        self._changes.notify()


class TerminalProcess(Process):
    def __init__(self, command: Command, changes: Changes, patience_seconds: float) -> None:
        super().__init__(changes, patience_seconds)
        self.command = command
        self.terminal = Terminal(
            command.argv,
            env=command.env,
            cwd=command.cwd,
            on_change=changes.notify,
            columns=command.terminal_size[0],
            rows=command.terminal_size[1],
        )
        self.pid = self.terminal.pid
        #: Off while a view is open in which the keys for exit mean something else.
        self.at_prompt = True
        self._last_screen: str | None = None

    @property
    def ending(self) -> str | None:
        if self.terminal.flooded:
            return "was cut off for flooding its output"
        if self.terminal.exit_code is None:
            return None
        return f"exited with code {self.terminal.exit_code}: {_last_words(self.terminal.text())}"

    def ask_to_exit(self) -> None:
        self._last_screen = self._last_screen or self.terminal.text()
        if self.at_prompt:
            # Ctrl+U empties the editor, and Ctrl+D on an empty editor exits.
            self.terminal.send("\x15\x04")
        else:
            self.terminal.signal(signal.SIGTERM)

    def close(self) -> None:
        self._ended_at = self._ended_at or time.monotonic()
        self.terminal.close()

    def artifacts(self) -> dict[str, str]:
        return {"terminal.cast": self.terminal.asciicast(), "screen.txt": self._last_screen or ""}


def _last_words(text: str) -> str:
    """Whole words where it can, since half of a path would not be replaced in the evidence."""
    end = text.strip()[-401:]
    return end if len(end) <= 400 else re.sub(r"^\S*\s+", "", end)[-400:]


def _start(target: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=target, args=arguments, daemon=True)
    thread.start()
    return thread

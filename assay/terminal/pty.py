"""A process running in a pseudo-terminal."""

import errno
import os
import select
import shlex
import signal
import termios
import threading
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import pexpect

from assay.terminal.emulator import Emulator
from assay.terminal.recording import Recording

MAX_OUTPUT_BYTES = 16 * 1024 * 1024
_READ_BYTES = 4096
_POLL_SECONDS = 0.02
_CLOSE_SECONDS = 2.0
# Enough to empty the kernel's buffer, yet finite in case a grandchild keeps writing.
_READS_AFTER_EXIT = 64


class Terminal:
    """Runs `argv` and emulates its screen. Every member is safe to use from any thread.

    `on_change` runs on the reader thread, with no lock held, after each read and after exit.
    Its first call may come before the constructor returns.
    """

    def __init__(
        self,
        argv: Sequence[str],
        *,
        env: Mapping[str, str],
        cwd: Path,
        on_change: Callable[[], None],
        columns: int = 100,
        rows: int = 30,
    ) -> None:
        self._on_change = on_change
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._emulator = Emulator(columns, rows, answer=self._queue_input)
        self._recording = Recording(columns, rows)
        self._unsent = bytearray()
        self._received_bytes = 0
        self._exit_code: int | None = None
        self._hung_up = False
        #: Whether the process left echo and line editing on. None until it has ended.
        self.cooked_at_exit: bool | None = None
        self._child = _spawn(argv, env, cwd, columns, rows)
        self._reader = threading.Thread(target=self._run, name="terminal-reader", daemon=True)
        self._reader.start()

    @property
    def pid(self) -> int:
        assert self._child.pid is not None
        return self._child.pid

    @property
    def exit_code(self) -> int | None:
        """None until the process has ended and its output is read; minus the signal if killed."""
        return self._exit_code

    @property
    def flooded(self) -> bool:
        """Whether output passed `MAX_OUTPUT_BYTES`, beyond which it is read and discarded."""
        return self._received_bytes > MAX_OUTPUT_BYTES

    def send(self, text: str) -> None:
        """Type `text` without blocking, even if the process is not reading or has ended."""
        with self._lock:
            self._queue_input(text)
            self._write_unsent()

    def resize(self, columns: int, rows: int) -> None:
        with self._lock:
            self._emulator.resize(columns, rows)
            self._recording.add("r", f"{columns}x{rows}".encode())
            if not self._hung_up:
                self._child.setwinsize(rows, columns)

    def lines(self) -> list[str]:
        with self._lock:
            return self._emulator.lines()

    def colours(self, row: int) -> set[str]:
        """The foreground colours of the characters in one row."""
        with self._lock:
            return {
                cell.fg for cell in self._emulator.screen.buffer[row].values() if cell.data.strip()
            }

    def text(self) -> str:
        return "\n".join(self.lines())

    def raw(self) -> bytes:
        with self._lock:
            return self._recording.output()

    def asciicast(self) -> str:
        with self._lock:
            return self._recording.asciicast()

    def signal(self, number: int) -> None:
        with self._lock:
            # Reaping happens only under the lock, so the pid cannot have been reused.
            self._child.kill(number)

    def close(self) -> None:
        """Kill the process if it is still running, and stop reading."""
        self._closing.set()
        self.signal(signal.SIGKILL)
        if threading.current_thread() is not self._reader:
            self._reader.join(_CLOSE_SECONDS)

    def _run(self) -> None:
        try:
            while self._is_running():
                self._exchange()
            for _ in range(_READS_AFTER_EXIT):
                if not self._read():
                    break
            cooked = termios.ECHO | termios.ICANON
            self.cooked_at_exit = termios.tcgetattr(self._child.child_fd)[3] & cooked == cooked
            signal_number = self._child.signalstatus
            self._exit_code = -signal_number if signal_number else self._child.exitstatus
            self._on_change()
            # A grandchild that still has the terminal would block if nobody read from it.
            while not (self._hung_up or self._closing.is_set()):
                self._exchange()
        finally:
            with self._lock:
                self._hung_up = True
                self._child.close()

    def _is_running(self) -> bool:
        with self._lock:
            return self._child.isalive()

    def _exchange(self) -> None:
        # After a hang-up the descriptor is always ready, so watching it would spin.
        watched = [] if self._hung_up else [self._child.child_fd]
        select.select(watched, watched if self._unsent else [], [], _POLL_SECONDS)
        self._read()
        with self._lock:
            self._write_unsent()

    def _read(self) -> bool:
        try:
            data = os.read(self._child.child_fd, _READ_BYTES)
        except BlockingIOError:
            return False
        except OSError as error:
            # Linux reports the end of a pseudo-terminal's output as EIO.
            if error.errno != errno.EIO:
                raise
            data = b""
        with self._lock:
            self._hung_up = not data
            if self._hung_up:
                return False
            if kept := data[: max(0, MAX_OUTPUT_BYTES - self._received_bytes)]:
                self._recording.add("o", kept)
                self._emulator.feed(kept)
            self._received_bytes += len(data)
        self._on_change()
        return True

    def _queue_input(self, text: str) -> None:
        data = text.encode()
        self._recording.add("i", data)
        self._unsent += data

    def _write_unsent(self) -> None:
        if self._hung_up or not self._unsent:
            return
        try:
            del self._unsent[: os.write(self._child.child_fd, self._unsent)]
        except OSError as error:
            if error.errno not in (errno.EAGAIN, errno.EIO):
                raise


def _spawn(
    argv: Sequence[str], env: Mapping[str, str], cwd: Path, columns: int, rows: int
) -> "pexpect.spawn[bytes]":
    # pexpect splits a command that comes without arguments as if it were a shell line.
    command = argv[0] if argv[1:] else shlex.quote(argv[0])
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r".*multi-threaded, use of fork", DeprecationWarning)
        child: pexpect.spawn[bytes] = pexpect.spawn(
            command, list(argv[1:]), env=dict(env), cwd=str(cwd), dimensions=(rows, columns)
        )
    child.ptyproc.delayafterclose = 0  # type: ignore[attr-defined]
    os.set_blocking(child.child_fd, False)
    return child

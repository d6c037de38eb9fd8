"""The time within which every step ends, one way or another."""

import contextlib
import faulthandler
import signal
import time
from collections.abc import Iterator
from pathlib import Path
from types import FrameType

import msgspec

PATIENCES = 6
LEAST_SECONDS = 20
#: How long a step has to obey the first signal, before its process is ended.
GRACE_SECONDS = 10


class StepOverran(BaseException):
    """No Exception, so that a step's own `except Exception` does not swallow it."""


class _Note(msgspec.Struct):
    step: str
    seconds: float
    ends_at: float


class Deadline:
    """Its note on disk names the step, in case the process cannot give a verdict itself."""

    def __init__(self, scratch: Path, job: int, patience_seconds: float) -> None:
        self._path = _note_path(scratch, job)
        self._seconds = _seconds(patience_seconds)

    def start(self, step: str) -> None:
        note = _Note(step, self._seconds, time.time() + self._seconds)
        # A file that is written over is flushed to the disk at once, and a new one is not.
        self._path.unlink(missing_ok=True)
        self._path.write_bytes(msgspec.json.encode(note))
        _set_alarm(step, self._seconds)
        # This needs no turn of the interpreter, so it also ends a step that is stuck outside it.
        faulthandler.dump_traceback_later(self._seconds + GRACE_SECONDS, exit=True, file=2)

    def cancel(self) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        faulthandler.cancel_dump_traceback_later()
        self._path.unlink(missing_ok=True)


@contextlib.contextmanager
def bounded(what: str, patience_seconds: float) -> Iterator[None]:
    """The same limit for work in the command's own process, which must not be ended by force."""
    _set_alarm(what, _seconds(patience_seconds))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def why_no_verdict(scratch: Path, job: int) -> str:
    lost = "the process that ran it ended without a verdict"
    try:
        note = msgspec.json.decode(_note_path(scratch, job).read_bytes(), type=_Note)
    except (OSError, msgspec.DecodeError):
        return lost
    if time.time() >= note.ends_at:
        return _overran(note.step, note.seconds)
    return f"in {note.step}, {lost}"


def _seconds(patience_seconds: float) -> float:
    return max(LEAST_SECONDS, PATIENCES * patience_seconds)


def _set_alarm(what: str, seconds: float) -> None:
    def interrupt(number: int, frame: FrameType | None) -> None:
        raise StepOverran(_overran(what, seconds))

    signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds)


def _overran(step: str, seconds: float) -> str:
    return f"{step} did not end within {seconds:g} s; a greater ASSAY_PATIENCE allows it more"


def _note_path(scratch: Path, job: int) -> Path:
    return scratch / f"step-of-job-{job}.json"

"""Running a program so that nothing of it outlives the call."""

import asyncio
import contextlib
import os
import signal
import subprocess
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from deputy.system.output import redact

MAX_OUTPUT_CHARACTERS = 50_000
#: Enough for more characters than are shown, in any alphabet.
MAX_OUTPUT_BYTES = 5 * MAX_OUTPUT_CHARACTERS
#: In the environment of each program, with a value of its own.
MARK = "DEPUTY_COMMAND"

Process = asyncio.subprocess.Process


@dataclass(frozen=True)
class Ran:
    output: str
    #: None if it was stopped at its time limit.
    exit_code: int | None


def clip(text: str) -> str:
    # Redacted first, since the cut could leave half of a secret that nothing would recognise.
    text = redact(text)
    if len(text) <= MAX_OUTPUT_CHARACTERS:
        return text
    return f"{text[:MAX_OUTPUT_CHARACTERS]}\n[cut after {MAX_OUTPUT_CHARACTERS} characters]"


class _Log:
    """Keeps the start of a program's output, and drops the rest.

    It never waits for the pipe's end, which a process that is left behind would put off.
    """

    def __init__(self) -> None:
        self._outlet, self.inlet = os.pipe()
        self._kept = b""
        os.set_blocking(self._outlet, False)
        asyncio.get_running_loop().add_reader(self._outlet, self._read)

    def _read(self) -> None:
        with contextlib.suppress(BlockingIOError):
            # More than a pipe holds, so that one read empties it.
            self._kept += os.read(self._outlet, 2**20)[: MAX_OUTPUT_BYTES - len(self._kept)]

    def text(self) -> str:
        self._read()
        return self._kept.decode(errors="replace")

    def close(self) -> None:
        asyncio.get_running_loop().remove_reader(self._outlet)
        os.close(self._outlet)
        os.close(self.inlet)


async def run(
    argv: Sequence[str],
    cwd: Path,
    timeout_seconds: float | None,
    converse: Callable[[Process], Awaitable[None]] | None = None,
    env: Mapping[str, str] | None = None,
) -> Ran:
    """With `converse`, stdin and stdout are pipes for it to use, and stderr is the output."""
    mark = os.urandom(8).hex()
    with contextlib.closing(_Log()) as log:
        process = await asyncio.create_subprocess_exec(
            *argv,
            cwd=cwd,
            env={**(os.environ if env is None else env), MARK: mark},
            stdin=subprocess.PIPE if converse else subprocess.DEVNULL,
            stdout=subprocess.PIPE if converse else log.inlet,
            stderr=log.inlet,
            start_new_session=True,
            limit=2**24,
        )
        exit_code = None
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(timeout_seconds):
                    if converse:
                        await converse(process)
                    exit_code = await process.wait()
        finally:
            kill(process, mark)
            await process.wait()
        return Ran(clip(log.text()), exit_code)


def kill(process: Process, mark: str | None = None) -> None:
    if process.returncode is None:
        import psutil

        # Descendants include any that left the group, and the marked any that lost their parent.
        strays = [
            each
            for each in psutil.process_iter(["environ"])
            if mark and (each.info["environ"] or {}).get(MARK) == mark
        ]
        with contextlib.suppress(psutil.Error):
            strays += psutil.Process(process.pid).children(recursive=True)
        for stray in strays:
            with contextlib.suppress(psutil.Error):
                stray.kill()
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)

"""Running a program so that nothing of it outlives the call."""

import asyncio
import contextlib
import os
import signal
import subprocess
import tempfile
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from deputy.output import redact

MAX_OUTPUT_CHARACTERS = 50_000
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


async def run(
    argv: Sequence[str],
    cwd: Path,
    timeout_seconds: float | None,
    converse: Callable[[Process], Awaitable[None]] | None = None,
    env: Mapping[str, str] | None = None,
) -> Ran:
    """With `converse`, stdin and stdout are pipes for it to use, and stderr is the output."""
    mark = os.urandom(8).hex()
    # A file, not a pipe: a process that the program leaves behind would keep a pipe open.
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        process = await asyncio.create_subprocess_exec(
            *argv,
            cwd=cwd,
            env={**(os.environ if env is None else env), MARK: mark},
            stdin=subprocess.PIPE if converse else subprocess.DEVNULL,
            stdout=subprocess.PIPE if converse else log,
            stderr=log,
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
        log.seek(0)
        return Ran(clip(log.read(2 * MAX_OUTPUT_CHARACTERS)), exit_code)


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

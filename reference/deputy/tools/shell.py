"""Shell commands. Each gets a process group of its own, which ends with the call."""

import asyncio
import contextlib
import os
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from deputy.session import Session
from deputy.tools import MAX_OUTPUT_CHARACTERS, Output, clip, typed_tool


class Bash(Struct):
    command: str
    timeout: Annotated[float, Meta(gt=0, description="In seconds.")] = 300


async def run_shell(command: str, cwd: Path, timeout_seconds: float) -> Output:
    # A file, not a pipe: a process that the command leaves behind would keep a pipe open.
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        process = await asyncio.create_subprocess_exec(
            *("bash", "-c", command),
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            async with asyncio.timeout(timeout_seconds):
                code = await process.wait()
            problem = f"\n[exit code {code}]" if code else ""
        except TimeoutError:
            problem = f"\n[stopped after {timeout_seconds:g} seconds]"
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.wait()
        log.seek(0)
        text = clip(log.read(MAX_OUTPUT_CHARACTERS + 1))
    return Output(text + problem or "(no output)", is_error=bool(problem))


async def _bash(session: Session, call: Bash) -> Output:
    return await run_shell(call.command, session.cwd, call.timeout)


BASH = typed_tool("bash", "Run a shell command in the working directory.", Bash, _bash)

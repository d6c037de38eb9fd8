"""Starting the process that runs scenarios, and reading their verdicts as they come."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import msgspec
import psutil

from assay.evidence.model import Scenario, Status
from assay.suite.features import Script
from assay.text import printable


def undecided(script: Script, status: Status, reason: str) -> Scenario:
    return Scenario(script.name, script.clauses, status, script.steps, reason)


def verdicts(
    module: str, arguments: Sequence[str], scripts: Sequence[Script], env: Mapping[str, str]
) -> Iterator[Scenario]:
    """Yields exactly one verdict for each script, whatever becomes of the process."""
    waiting = {script.name: script for script in scripts}
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, *arguments],
            env={**os.environ, **env},
            # Workers would otherwise import from the folder that the user is in.
            cwd=Path(__file__).parent,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            start_new_session=True,
        )
        with process:
            try:
                for line in process.stdout or ():
                    if not line.endswith(b"\n"):
                        break  # The process died in the middle of a verdict.
                    scenario = msgspec.json.decode(line, type=Scenario)
                    del waiting[scenario.name]
                    yield scenario
            finally:
                _kill_with_descendants(process.pid)
        log.seek(0)
        if waiting:
            sys.stderr.write(printable(log.read()[-4000:]))
    for script in waiting.values():
        yield undecided(script, Status.UNKNOWN, "the process that ran it ended without a verdict")


def _kill_with_descendants(pid: int) -> None:
    # Listed first: a target that has cleared its environment can be found only through its parent.
    descendants = []
    with contextlib.suppress(psutil.Error):
        descendants = psutil.Process(pid).children(recursive=True)
    # macOS answers with a PermissionError for a group that has only dead members.
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
    for descendant in descendants:
        with contextlib.suppress(psutil.Error):
            descendant.kill()

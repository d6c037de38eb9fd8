"""Clearing up after a harness that was killed before it could do so itself."""

import contextlib
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from assay.sandbox import census


@contextlib.contextmanager
def standing_by(scratch: Path) -> Iterator[None]:
    """If this process dies inside the block, the folder's processes end and it is removed."""
    reap = [sys.executable, "-P", "-m", __name__, str(scratch)]
    # The shell sees the pipe close however we die, and costs far less than a waiting Python.
    watcher = subprocess.Popen(
        ["/bin/sh", "-c", 'read -r dismissed || exec "$@"', "reaper", *reap],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        yield
    finally:
        watcher.communicate(b"\n")


if __name__ == "__main__":
    census.end_processes(Path(sys.argv[1]))
    shutil.rmtree(sys.argv[1], ignore_errors=True)

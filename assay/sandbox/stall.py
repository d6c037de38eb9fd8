"""A file that is slow to open for writing, which holds a race open for as long as a step likes."""

import fcntl
import os
import signal
from pathlib import Path
from typing import Self


class Stall:
    """While it is entered, whoever opens the file to write blocks. Readers get the old text."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __enter__(self) -> Self:
        self._file = self._path.open("rb")
        # The holder of a lease is signalled when a writer comes, and SIGIO would end it.
        fcntl.fcntl(self._file, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(self._file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        return self

    def __exit__(self, *exception: object) -> None:
        fcntl.fcntl(self._file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
        self._file.close()

    def writers(self) -> int:
        """How many are blocked. The kernel lists them under the number of the lease."""
        locks = [line.split() for line in Path("/proc/locks").read_text().splitlines()]
        own = [words[0] for words in locks if words[1] == "LEASE" and words[4] == str(os.getpid())]
        return sum(words[0] in own and words[1] == "->" for words in locks)

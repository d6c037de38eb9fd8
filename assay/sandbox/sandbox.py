"""A throwaway home, temp folder and Git repository, and the processes launched in them."""

import contextlib
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TypeVar

import psutil

from assay.common.changes import Changes
from assay.evidence.inputs import Start
from assay.evidence.model import Launch
from assay.sandbox import census, keeping
from assay.sandbox.journal import Journal
from assay.sandbox.pipes import Latch, Log
from assay.sandbox.process import Command, PipeProcess, Process, TerminalProcess

P = TypeVar("P", bound=PipeProcess | TerminalProcess)

GIT_CONFIG = """\
[user]
name = Assay
email = assay@example.invalid
[init]
defaultBranch = main
[maintenance]
auto = false
"""


class Sandbox:
    """It keeps scenarios apart and off the user's files. It is no defence against a target."""

    def __init__(self, parent: Path, changes: Changes, patience_seconds: float) -> None:
        self._changes = changes
        self._patience_seconds = patience_seconds
        #: The latest text of each file that `write_changed` has been given.
        self.drivers_files: dict[Path, str] = {}
        self.latches: list[Latch] = []
        #: For what has to outlast the target.
        self.at_removal = contextlib.ExitStack()
        self.root = Path(tempfile.mkdtemp(prefix="", dir=parent)).resolve()
        self.home, self.temp, self.repo = (self.root / name for name in ("home", "tmp", "repo"))
        self.processes: list[Process] = []
        #: What the target has been given.
        self.journal = Journal(self.root, lambda: not all(p.ending for p in self.processes))
        # `write` can also be called on the class, which has no journal.
        self.write = self._write_and_note  # type: ignore[method-assign]
        #: Set by whoever has to see the files as they are before a launch.
        self.around_launch: Callable[[], AbstractContextManager[None]] = contextlib.nullcontext
        #: A name under which `remove` leaves the files behind.
        self.kept_as: str | None = None
        self._was_left = False
        self.terminal_size = (100, 30)
        self.launches: list[Launch] = []
        #: Each time that all of its processes were ended, in seconds since 1970.
        self.ended_at: list[float] = []
        #: How often a target has been launched, or its files brought up to date.
        self.handovers = 0
        self.env = {
            "PATH": os.environ.get("PATH", os.defpath),
            "HOME": str(self.home),
            "TMPDIR": str(self.temp),
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "GIT_CONFIG_NOSYSTEM": "1",
            # The temp folder may lie in the user's own repository.
            "GIT_CEILING_DIRECTORIES": str(self.root),
            census.MARKER: str(self.root),
        }
        self.temp.mkdir()
        self.write(self.home / ".gitconfig", GIT_CONFIG)
        # Git's template is mostly sample hooks, which take time to copy and to delete.
        self.git("init", "--template=", str(self.repo), cwd=self.root)
        for name in ("hooks", "info"):
            (self.repo / ".git" / name).mkdir(parents=True)
        self.commit("README.md", "A small project.\n")
        #: What the probe reports from inside the target.
        self.log = Log(self.root / "log", changes)

    def trap_traffic(self, proxy_url: str, except_address: str) -> None:
        """Sets the proxy variables of later launches, for every address but one."""
        proxies = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"), proxy_url)
        for name, value in (proxies | {"NO_PROXY": except_address}).items():
            self.env[name] = self.env[name.lower()] = value

    @staticmethod
    def write(path: Path, text: str) -> None:
        """Writes a file in UTF-8, with the folders above it, in place of any that is there."""
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())

    def _write_and_note(self, path: Path, text: str) -> None:
        self.journal.after_target()
        Sandbox.write(path, text)
        self.journal.wrote(path)

    def write_changed(self, files: Mapping[Path, str]) -> None:
        """Writes the files whose text is new, and so keeps what the target made of the others."""
        for path, text in files.items():
            if self.drivers_files.get(path) != text:
                self.write(path, text)
        self.drivers_files |= files
        self.handovers += 1

    def git(self, *arguments: str, cwd: Path | None = None) -> str:
        """Waits for a Git command, by default in the repository, and returns its stdout.

        Raises `subprocess.CalledProcessError` if it fails.
        """
        with self.journal.around_git(arguments, cwd or self.repo):
            return subprocess.run(
                ["git", *arguments],
                cwd=cwd or self.repo,
                env=self.env,
                check=True,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
            ).stdout

    def commit(self, name: str, text: str) -> None:
        """Writes a file of the repository and commits it, with all that is staged.

        Raises as `git` does.
        """
        self.write(self.repo / name, text)
        self.git("add", name)
        self.git("commit", "--message", f"Write {name}")

    def latch(self, name: str) -> Latch:
        """A blocking script, which is on the target's PATH under that name."""
        (self.root / "bin").mkdir(exist_ok=True)
        self.latches.append(Latch(self.root / "bin" / name, self._changes))
        return self.latches[-1]

    def launch(
        self, kind: type[P], argv: Sequence[str], env: Mapping[str, str], launch: Launch
    ) -> P:
        """Starts a process of the target, with `env` added, and returns it without waiting."""
        merged = {**self.env, **env}
        merged["PATH"] = os.pathsep.join([str(self.root / "bin"), merged["PATH"]])
        command = Command(argv, merged, Path(launch.working_directory), self.terminal_size)
        self.journal.look()
        with self.around_launch():
            process = kind(command, self._changes, self._patience_seconds)
        self.processes.append(process)
        self.launches.append(launch)
        size = self.terminal_size if isinstance(process, TerminalProcess) else None
        words, variables = tuple(map(str, argv)), {name: str(merged[name]) for name in merged}
        start = Start(len(self.processes), launch.mode, words, variables, str(command.cwd), size)
        self.journal.launched(start)
        self._changes.notify()
        self.handovers += 1
        return process

    def stop(self, seconds: float | None = None) -> list[str]:
        """Asks each target to exit, then ends whatever is left and returns its command lines."""
        # A child with a session and an environment of its own is lost once its parent has gone.
        known = census.processes_of(self.root)
        for process in self.processes:
            process.stop(seconds)
        # The id of a process that has ended may since have gone to somebody else's.
        sessions = [p.pid for p in self.processes if not (p.ending and psutil.pid_exists(p.pid))]
        self.ended_at.append(time.time())
        left = census.end_processes(self.root, sessions, known)
        for process in self.processes:
            process.close()
        self.journal.look()
        return left

    def kill(self) -> None:
        """Ends every process at once, as a power cut would."""
        self.ended_at.append(time.time())
        census.end_processes(self.root, [p.pid for p in self.processes if not p.ending])
        self.stop()

    def leave_if_kept(self) -> None:
        """With `--keep`, sets the files aside, with a script for each launch. It does so once."""
        if self.kept_as and not self._was_left:
            self._was_left = True
            # A probe that is launched by hand would wait for ever on a pipe that nobody reads.
            self.log.path.unlink(missing_ok=True)
            keeping.leave(self.root, self.kept_as, self.processes)

    def remove(self) -> None:
        """Closes the latches and the log, and deletes the files unless they are to be kept."""
        for latch in self.latches:
            latch.close()
        self.log.close()
        self.at_removal.close()
        self.leave_if_kept()
        if not self.kept_as:
            keeping.discard(self.root)

"""Noting what is put into a sandbox, and telling that from what the target writes there."""

import contextlib
import os
import stat
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from assay.evidence.inputs import File, Folder, Git, Input, Link, Removal

MAX_FILE_BYTES = 256 * 1024
MAX_TEXT_BYTES = 1024 * 1024
MAX_FILES = 2000

_READING = {"--version", "diff", "log", "ls-files", "rev-list", "rev-parse", "show", "status"}

#: By path, what shows that a file has changed.
Survey = dict[Path, tuple[int, ...]]


class Journal:
    """While no target runs, every change is an input. While one does, only what `wrote` is told."""

    def __init__(self, root: Path, is_running: Callable[[], bool]) -> None:
        self.inputs: list[Input] = []
        #: When each was noted, in seconds since 1970.
        self.times: list[float] = []
        #: The files that came after the cap.
        self.omitted = 0
        self._root, self._is_running = root, is_running
        self._room = MAX_TEXT_BYTES
        #: None once a target has had the chance to write.
        self._survey: Survey | None = {}
        #: The place in `inputs` of each file that was written since the last look.
        self._fresh: dict[Path, int] = {}

    def after_target(self) -> None:
        """If the target has ended by now, what changes from here on is an input again."""
        if self._survey is None:
            self.look()

    def wrote(self, path: Path) -> None:
        if self._survey is None and path.is_file() and self._note(path):
            self._fresh[path] = len(self.inputs) - 1

    def look(self) -> None:
        """Notes what has changed since the last look."""
        for path, place in self._fresh.items():
            # A script is made executable after it is written.
            if isinstance(noted := self.inputs[place], File) and os.access(path, os.X_OK):
                self.inputs[place] = replace(noted, executable=True)
        self._fresh.clear()
        if self._is_running():
            return
        before, self._survey = self._survey, dict(_survey(self._root))
        if before is not None:
            for path in sorted(before.keys() - self._survey.keys()):
                if not path.is_dir():
                    self._add(Removal(str(path)))
            for path in sorted(path for path, _ in self._survey.items() - before.items()):
                self._note(path)

    @contextlib.contextmanager
    def unnoted(self) -> Iterator[None]:
        """For files that must stay out of the evidence."""
        self.look()
        yield
        self._survey = None
        self.look()

    @contextlib.contextmanager
    def around_git(self, arguments: Sequence[str], folder: Path) -> Iterator[None]:
        if _READING.intersection(arguments[:1]) or arguments[:2] == ("stash", "list"):
            yield
            return
        self.look()
        yield
        self._add(Git(tuple(arguments), str(folder)))
        # What Git has changed follows from its command.
        self._survey = None
        self.look()

    def launched(self, start: Input) -> None:
        self._add(start)
        self._survey = None

    def _add(self, given: Input) -> None:
        self.inputs.append(given)
        self.times.append(time.time())

    def _note(self, path: Path) -> bool:
        if len(self.inputs) >= MAX_FILES:
            self.omitted += 1
            return False
        try:
            self._add(self._read(path))
        except OSError:
            # A step may make a file unreadable on purpose.
            self.omitted += 1
            return False
        return True

    def _read(self, path: Path) -> Input:
        if path.is_symlink():
            return Link(str(path), str(path.readlink()))
        if path.is_dir():
            return Folder(str(path))
        size, executable = path.stat().st_size, os.access(path, os.X_OK)
        # So that one large file leaves room for the small ones after it.
        with path.open("rb") as file:
            content = file.read(min(MAX_FILE_BYTES, self._room // 2))
        self._room -= len(content)
        cut = len(content) < size
        try:
            return File(str(path), content.decode(), "utf-8", size, executable, cut)
        except UnicodeDecodeError:
            return File(str(path), content.decode("latin-1"), "latin-1", size, executable, cut)


def _survey(root: Path) -> Iterator[tuple[Path, tuple[int, ...]]]:
    for parent, folders, names in os.walk(root):
        here = Path(parent)
        if not (folders or names):
            yield here, ()
        if here.name == ".git":
            # The rest is Git's own, and some of it changes whenever Git looks.
            folders[:] = {"hooks", "info"}.intersection(folders)
            names[:] = {"config"}.intersection(names)
        folders[:] = set(folders) - {"__pycache__"}
        for path in (here / name for name in (*folders, *names)):
            with contextlib.suppress(OSError):
                found = path.lstat()
                if stat.S_ISREG(found.st_mode) or stat.S_ISLNK(found.st_mode):
                    yield path, (found.st_mode, found.st_size, found.st_ctime_ns, found.st_ino)

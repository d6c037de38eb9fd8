"""Putting changes into the user's working tree: all of them, or none.

Each new file is first made whole in a folder beside the tree. What then changes the tree is only
renaming, which needs no room on the disk and can be undone.
"""

import contextlib
import filecmp
import os
import shutil
import stat
import tempfile
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Self

from deputy.errors import DeputyError
from deputy.isolation.git import ABSENT, EXECUTABLE, Change, GitError, Repository
from deputy.system.files import take_owner_and_mode


class Torn(DeputyError):
    """A landing has failed, and so has its undoing."""


class Landing:
    """If its block ends with an error, all that it has done is undone."""

    def __init__(self, root: Path) -> None:
        self._aside = Path(tempfile.mkdtemp(prefix=".deputy-", dir=root))
        self._root, self._names = root, count()
        self._undo = contextlib.ExitStack()
        #: For each of the user's paths, how it was last seen, and what is to take its place.
        self._planned: dict[Path, tuple[object, Path | None]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if failure:
                self._undo.close()
        except (OSError, GitError) as error:
            raise Torn(f"{error}. Your files as they were are in {self._aside}") from error
        shutil.rmtree(self._aside, ignore_errors=True)

    def plan(self, repository: Repository, base: str, changes: Sequence[Change], new: Path) -> None:
        """`changes` lead from the commit `base` to the files in the folder `new`."""
        (self._aside / ".gitignore").write_text("*\n")
        seen = {each.path: _signature(repository.root / each.path) for each in changes}
        now = repository.ids_on_disk([each.path for each in changes])
        edited = {each.path for each in changes if now.get(each.path) != each.old_id}
        old = repository.export(
            base, [e.path for e in changes if e.old_id and e.path in edited], self.scratch()
        )
        for change in changes:
            mine, theirs = repository.root / change.path, new / change.path
            staged = None
            if change.new_mode != ABSENT:
                staged = Path(shutil.copy(theirs, self.scratch(), follow_symlinks=False))
            if change.path in edited:
                _merge(repository, change, old / change.path, staged)
            if staged and change.path in now and _are_regular(mine, staged):
                take_owner_and_mode(staged, mine.stat(), _mode_after(change, mine.stat().st_mode))
            if staged or change.path in now:
                self._planned[mine] = (seen[change.path] if change.path in now else None, staged)

    def carry_out(self) -> None:
        # All that goes, goes first: a file may take the place of a folder, or the other way round.
        for path, (seen, staged) in self._planned.items():
            if seen:
                self._move(path, kept := self.scratch())
                if _signature(kept) != seen:
                    raise GitError(f"{path} has been edited in the meantime.")
            if not staged:
                self._remove_if_empty(path.parent)
        for path, (_, staged) in self._planned.items():
            if staged:
                self._make_folder(path.parent)
                self._remove_if_empty(path, upwards=False)
                if os.path.lexists(path):
                    raise GitError(f"{path} is in the way.")
                self._move(staged, path)

    def advance(self, repository: Repository, commit: str) -> None:
        """Moves HEAD on to a child of it. What the user has staged stays staged."""
        parent, patch, trial = repository.resolve(f"{commit}^"), self.scratch(), self.scratch()
        if repository.own_file("MERGE_HEAD").exists():
            raise GitError("A merge is under way.")
        repository.write_patch(parent, commit, patch)
        # Git leaves a conflict in the index, so that is first tried on another.
        if patch.stat().st_size:
            repository.apply_to_index(str(patch), repository.copy_index(trial))
        repository.git("update-ref", "-m", "deputy: land", "HEAD", commit, parent)
        self._undo.callback(repository.git, "update-ref", "HEAD", parent, commit)
        if patch.stat().st_size:
            repository.apply_to_index(str(patch), None)
            repository.succeeds("update-index", "-q", "--refresh")

    def scratch(self) -> Path:
        return self._aside / str(next(self._names))

    def _move(self, path: Path, to: Path) -> None:
        path.rename(to)
        self._undo.callback(to.rename, path)

    def _make_folder(self, folder: Path) -> None:
        if folder == self._root:
            return
        self._make_folder(folder.parent)
        if not os.path.lexists(folder):
            folder.mkdir()
            self._undo.callback(folder.rmdir)
        elif folder.is_symlink() or not folder.is_dir():
            raise GitError(f"{folder} is in the way.")

    def _remove_if_empty(self, folder: Path, upwards: bool = True) -> None:
        if folder.is_dir() and not (folder.is_symlink() or any(folder.iterdir())):
            if folder != Path.cwd():
                self._move(folder, self.scratch())
            if upwards:
                self._remove_if_empty(folder.parent)


def advance_to(repository: Repository, commit: str) -> None:
    """Lands a commit whose parent is HEAD."""
    base = repository.resolve(f"{commit}^")
    changes = repository.changes(base, commit)
    with Landing(repository.root) as landing:
        present = [each.path for each in changes if each.new_mode != ABSENT]
        landing.plan(
            repository, base, changes, repository.export(commit, present, landing.scratch())
        )
        landing.carry_out()
        landing.advance(repository, commit)


def _merge(repository: Repository, change: Change, old: Path, staged: Path | None) -> None:
    """Brings the user's own edit into the staged file, or raises."""
    mine = repository.root / change.path
    if staged is None and not repository.has_file(change.path):
        return
    if staged and repository.has_file(change.path) and _are_regular(mine, staged):
        if filecmp.cmp(mine, staged, shallow=False):
            return
        if _are_regular(old) and repository.succeeds("merge-file", *map(str, (staged, old, mine))):
            return
    raise GitError(f"{change.path} has changed in the meantime, and the two changes conflict.")


def _mode_after(change: Change, mode: int) -> int:
    """The user's own, since Git knows only whether a file can be run."""
    if change.new_mode == change.old_mode:
        return mode
    return mode | (mode & 0o444) >> 2 if change.new_mode == EXECUTABLE else mode & ~0o111


def _are_regular(*paths: Path) -> bool:
    return all(path.is_file() and not path.is_symlink() for path in paths)


def _signature(path: Path) -> object:
    with contextlib.suppress(OSError):
        status = path.lstat()
        return (stat.S_IFMT(status.st_mode), status.st_ino, status.st_size, status.st_mtime_ns)
    return None

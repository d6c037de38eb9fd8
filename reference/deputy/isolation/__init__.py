"""Isolated workspaces: a child works on a copy, and its changes come back as patches.

This keeps honest work apart. It is no sandbox: a child's shell can reach any path.
"""

import hashlib
import os
import shutil
import threading
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from deputy.errors import DeputyError
from deputy.isolation.copies import copy_of
from deputy.isolation.git import Change, GitError, Repository
from deputy.isolation.landing import Landing, Torn

ROOT = "."
_one_at_a_time = threading.Lock()


class Changes(msgspec.Struct, frozen=True, rename="camel"):
    state: Literal["none", "captured", "applied", "applied in part", "not applied", "not captured"]
    repository: str
    #: The commit that the user's HEAD was at.
    base: str
    #: By repository, relative to the outermost.
    patches: dict[str, str] = {}
    #: Of the outermost repository's patch.
    sha256: str | None = None
    branch_name: str | None = None
    problem: str | None = None
    #: The folder of the child's files that Git ignores, and that no patch holds.
    ignored: str | None = None

    def for_the_model(self) -> str:
        kept = [*self.patches.values(), *filter(None, [self.branch_name])]
        place = f" Kept in: {', '.join(kept)}" if kept and self.state != "applied" else ""
        text = f"Changes: {self.state}. {self.problem or ''}{place}".strip()
        return f"{text}\nFiles that Git ignores are in {self.ignored}" if self.ignored else text


class Workspace:
    def __init__(self, cwd: Path, folder: Path) -> None:
        self._folder = folder
        #: For each repository, a commit of its files as the child first saw them.
        self._snapshots: dict[str, str] = {}
        #: And what the child has changed in it, once that is known.
        self._changed: dict[str, list[Change]] = {}
        try:
            self._origin = Repository.around(cwd)
            self._base = self._origin.resolve()
            folder.mkdir(mode=0o700, parents=True)
            # Another child's changes are in the copy whole, or not at all.
            with _one_at_a_time:
                self._copy(ROOT)
        except (GitError, OSError) as error:
            shutil.rmtree(folder, ignore_errors=True)
            raise DeputyError(f"The child cannot be given isolation: {error}") from error
        self.cwd = folder / cwd.resolve().relative_to(self._origin.root)
        self.cwd.mkdir(parents=True, exist_ok=True)

    def _copy(self, name: str) -> None:
        source = self._original(name)
        self._snapshots[name] = source.snapshot()
        copy_of(source, self._folder / name, source.resolve(), self._snapshots[name])
        for inner in source.nested():
            self._copy(str(Path(name, inner)))

    def _original(self, name: str) -> Repository:
        return Repository(self._origin.root / name)

    def close(self, stem: Path, branch: str | None, apply: bool) -> Changes:
        """Saves the changes beside `stem`. The copy is removed only once that has worked."""
        changes = Changes("captured", str(self._origin.root), self._base)
        try:
            changes = self._capture(changes, stem, branch)
            changes = replace(changes, ignored=self._keep_ignored(Path(f"{stem}.ignored")))
        except (GitError, OSError) as error:
            problem = f"{error} The workspace is kept at {self._folder}"
            return replace(changes, state="not captured", problem=problem)
        try:
            if not changes.patches:
                return replace(changes, state="none")
            return self._apply(changes, stem.name) if apply else changes
        except (GitError, OSError) as error:
            return replace(changes, state="not applied", problem=str(error))
        except Torn as error:
            return replace(changes, state="applied in part", problem=str(error))
        finally:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _capture(self, changes: Changes, stem: Path, branch: str | None) -> Changes:
        patches = {}
        for number, (name, snapshot) in enumerate(self._snapshots.items()):
            copy = Repository(self._folder / name)
            inside = (*copy.nested(), *copy.filled_submodules())
            if new := {str(Path(name, inner)) for inner in inside} - self._snapshots.keys():
                raise GitError(f"A patch cannot hold the new repository {min(new)}.")
            if copy.git("rev-list", "-1", "--all", "--not", "HEAD", snapshot, "--alternate-refs"):
                raise GitError("A patch cannot hold work in a stash or on another branch.")
            patch = Path(f"{stem}.{number}.patch" if number else f"{stem}.patch")
            final = copy.snapshot()
            copy.write_patch(snapshot, final, patch)
            if patch.stat().st_size:
                patches[name], self._changed[name] = str(patch), copy.changes(snapshot, final)
        changes = replace(changes, patches=patches)
        if ROOT not in patches:
            return changes
        if branch:
            commit = self._origin.commit_patch(patches[ROOT], self._snapshots[ROOT], stem.name)
            self._origin.git("branch", branch, commit)
        return replace(changes, sha256=digest(patches[ROOT]), branch_name=branch)

    def _keep_ignored(self, aside: Path) -> str | None:
        for name in self._snapshots:
            for each in Repository(self._folder / name).ignored():
                path = Path(name, each)
                # Git may list a folder and also what is in it, or a repository that has a patch.
                if str(path) not in self._snapshots and os.path.lexists(self._folder / path):
                    (aside / path).parent.mkdir(parents=True, exist_ok=True)
                    shutil.move(self._folder / path, aside / path)
        return str(aside) if aside.exists() else None

    def _apply(self, changes: Changes, title: str) -> Changes:
        with _one_at_a_time, Landing(self._origin.root) as landing:
            for name, changed in self._changed.items():
                base = self._snapshots[name]
                landing.plan(self._original(name), base, changed, self._folder / name)
            patch = changes.branch_name and changes.patches[ROOT]
            commit = patch and self._origin.commit_patch(patch, self._origin.resolve(), title)
            landing.carry_out()
            if commit:
                landing.advance(self._origin, commit)
        if changes.branch_name:
            self._origin.succeeds("branch", "-D", changes.branch_name)
        return replace(changes, state="applied", branch_name=None)


def digest(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()

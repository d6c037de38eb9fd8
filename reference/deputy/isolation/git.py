"""Git, through commands that leave the user's files alone."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from deputy.errors import DeputyError

ABSENT, EXECUTABLE, GITLINK = "000000", "100755", "160000"
IDENTITY = ("-c", "user.name=deputy", "-c", "user.email=deputy@localhost")
#: Set inside a Git hook, these would turn a command meant for a copy on the user's repository.
REDIRECTIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


class GitError(DeputyError):
    pass


@dataclass(frozen=True)
class Change:
    path: str
    old_mode: str
    new_mode: str
    #: None for a new file.
    old_id: str | None


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))

    @classmethod
    def around(cls, folder: Path) -> "Repository":
        return cls(Path(_run(["rev-parse", "--show-toplevel"], folder, {})))

    def git(self, *arguments: str, index: Path | None = None, given: str = "") -> str:
        # If this repository's own .git is gone, Git must not find another one above it.
        env = {"GIT_CEILING_DIRECTORIES": str(self.root.parent)}
        env |= {"GIT_INDEX_FILE": str(index)} if index else {}
        return _run(arguments, self.root, env, given)

    def listed(
        self, command: str, *options: str, paths: Sequence[str] = (), index: Path | None = None
    ) -> list[str]:
        """For a command that takes or gives names, which may hold any character."""
        given = "".join(f"{path}\0" for path in paths)
        return self.git(command, "-z", *options, index=index, given=given).split("\0")[:-1]

    def succeeds(self, *arguments: str) -> bool:
        try:
            self.git(*arguments)
        except GitError:
            return False
        return True

    def resolve(self, revision: str = "HEAD") -> str:
        try:
            return self.git("rev-parse", "--verify", "--end-of-options", revision)
        except GitError as error:
            raise GitError(f"{self.root} has no commit at {revision} ({error}).") from error

    def own_file(self, name: str) -> Path:
        return self.root / self.git("rev-parse", "--git-path", name)

    def nested(self) -> list[str]:
        """The submodules and other repositories directly inside this one."""
        return [
            name.rstrip("/")
            for name in self._files("--cached", "--others")
            if (self.root / name / ".git").exists() and not (self.root / name).is_symlink()
        ]

    def ignored(self) -> list[str]:
        # `ls-files --directory` would pass over those in a folder that is new.
        listed = self.git(
            "status", "-z", "--ignored=matching", "--untracked-files=all", "--no-renames"
        )
        return [entry[3:] for entry in listed.split("\0") if entry.startswith("!! ")]

    def filled_submodules(self) -> list[str]:
        """Those that hold files. Git does not look into one, even if it is not checked out."""
        return [name for name in self.submodules() if any((self.root / name).glob("*"))]

    def submodules(self) -> dict[str, str]:
        """The commit that the index pins for each."""
        links = (each for each in self._files("--stage") if each.startswith(f"{GITLINK} "))
        return {link.partition("\t")[2]: link.split()[1] for link in links}

    def _files(self, *which: str) -> list[str]:
        return self.listed("ls-files", "--exclude-standard", *which)

    def settings(self) -> dict[str, str]:
        entries = (each.partition("\n") for each in self.listed("config", "--list"))
        return {key: value if newline else "true" for key, newline, value in entries}

    def has_file(self, name: str) -> bool:
        """Or a link. What lies beyond a link is no part of the tree."""
        path = self.root / name
        is_inside = os.path.realpath(path.parent) == str(path.parent)
        return is_inside and (path.is_symlink() or path.is_file())

    def changes(self, before: str, after: str) -> list[Change]:
        """Those of files and links."""
        said, found = self.listed("diff-tree", "-r", before, after), []
        for facts, path in zip(said[::2], said[1::2], strict=True):
            *modes, old_id, _, _ = facts.removeprefix(":").split()
            old, new = (ABSENT if mode == GITLINK else mode for mode in modes)
            if (old, new) != (ABSENT, ABSENT):
                found.append(Change(path, old, new, None if old == ABSENT else old_id))
        return found

    def ids_on_disk(self, names: Sequence[str]) -> dict[str, str]:
        """Of those that are there, even if Git has been told not to look at them."""
        with tempfile.TemporaryDirectory() as folder:
            index, there = Path(folder, "index"), list(filter(self.has_file, names))
            self.listed("update-index", "--add", "--info-only", "--stdin", paths=there, index=index)
            entries = (e.partition("\t") for e in self.listed("ls-files", "--stage", index=index))
            return {name: facts.split()[1] for facts, _, name in entries}

    def export(self, revision: str, names: Sequence[str], folder: Path) -> Path:
        """Writes these files into another folder, as a checkout would."""
        if names:
            self.git("read-tree", revision, index=(index := folder.with_suffix(".index")))
            self.listed(
                "checkout-index", f"--prefix={folder}/", "--stdin", paths=names, index=index
            )
        return folder

    def copy_index(self, to: Path) -> Path:
        # copy2, because Git compares the index's own time with those of the files.
        if (index := self.own_file("index")).exists():
            shutil.copy2(index, to)
        return to

    def write_patch(self, before: str, after: str, path: Path) -> None:
        # Not with --output, with which Git does not notice that the disk is full.
        text = self.git("diff-tree", "-p", "--binary", before, after)
        path.write_bytes(os.fsencode(text and f"{text}\n"))

    def apply_to_index(self, patch: str, index: Path | None) -> None:
        self.git("apply", "--cached", "--3way", "--whitespace=nowarn", patch, index=index)

    def snapshot(self) -> str:
        """A commit, on no branch, of the files as they are: edits and untracked ones included."""
        with tempfile.TemporaryDirectory() as folder:
            index = self.copy_index(Path(folder, "index"))
            left_out = (f":(exclude,literal){name}" for name in self.nested())
            self.git("add", "--all", "--", ".", *left_out, index=index)
            return self._commit(index, self.resolve(), "The working tree", IDENTITY)

    def commit_patch(self, patch: str, parent: str, message: str) -> str:
        """A commit, on no branch, of a patch on top of a parent."""
        with tempfile.TemporaryDirectory() as folder:
            index = Path(folder, "index")
            self.git("read-tree", parent, index=index)
            self.apply_to_index(patch, index)
            has_author = {"user.name", "user.email"} <= self.settings().keys()
            return self._commit(index, parent, message, () if has_author else IDENTITY)

    def _commit(self, index: Path, parent: str, message: str, who: Sequence[str]) -> str:
        tree = self.git("write-tree", index=index)
        return self.git(*who, "commit-tree", "--no-gpg-sign", tree, "-p", parent, "-m", message)


def _run(arguments: Sequence[str], cwd: Path, env: dict[str, str], given: str = "") -> str:
    inherited = {name: value for name, value in os.environ.items() if name not in REDIRECTIONS}
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=cwd,
            env=inherited | env,
            input=os.fsencode(given),
            capture_output=True,
        )
    except OSError as error:
        raise GitError(f"{error.filename}: {error.strerror}") from error
    if done.returncode:
        raise GitError(f"git: {done.stderr.decode(errors='replace').strip()}")
    return os.fsdecode(done.stdout).removesuffix("\n")

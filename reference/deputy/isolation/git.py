"""Git, through commands that either leave the user's files alone or change all of them at once."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from deputy.errors import DeputyError

GITLINK = "160000"
IDENTITY = ("-c", "user.name=deputy", "-c", "user.email=deputy@localhost")
#: Set inside a Git hook, these would turn a command meant for a copy on the user's repository.
REDIRECTIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


class GitError(DeputyError):
    pass


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root

    @classmethod
    def around(cls, folder: Path) -> "Repository":
        return cls(Path(_run(["rev-parse", "--show-toplevel"], folder, {})))

    def git(self, *arguments: str, index: Path | None = None) -> str:
        # If this repository's own .git is gone, Git must not find another one above it.
        env = {"GIT_CEILING_DIRECTORIES": str(self.root.parent)}
        return _run(arguments, self.root, env | ({"GIT_INDEX_FILE": str(index)} if index else {}))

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
        return self.git("ls-files", "-z", "--exclude-standard", *which).split("\0")[:-1]

    def snapshot(self) -> str:
        """A commit, on no branch, of the files as they are: edits and untracked ones included."""
        with tempfile.TemporaryDirectory() as folder:
            # copy2, because Git compares the index's own time with those of the files.
            index = Path(folder, "index")
            if self.own_file("index").exists():
                shutil.copy2(self.own_file("index"), index)
            left_out = (f":(exclude,literal){name}" for name in self.nested())
            self.git("add", "--all", "--", ".", *left_out, index=index)
            return self._commit(index, self.resolve(), "The working tree")

    def commit_patch(self, patch: str, parent: str, message: str) -> str:
        """A commit, on no branch, of a patch on top of a parent."""
        with tempfile.TemporaryDirectory() as folder:
            index = Path(folder, "index")
            self.git("read-tree", parent, index=index)
            self.git("apply", "--cached", "--3way", "--whitespace=nowarn", patch, index=index)
            return self._commit(index, parent, message)

    def advance_to(self, commit: str) -> None:
        """Git refuses, and changes nothing, if HEAD has moved on or a local edit is in the way."""
        self.git("merge", "--ff-only", "--no-autostash", "--no-overwrite-ignore", commit)

    def copy(self, folder: Path, head: str, files: str) -> "Repository":
        """A repository of its own, whose HEAD is `head` and whose files are those of `files`."""
        self.git("clone", "--quiet", "--shared", "--no-checkout", "-o", "source", ".", str(folder))
        copy = Repository(folder)
        # Git ignores --shared if this repository is shallow.
        alternates = copy.own_file("objects/info/alternates")
        alternates.write_bytes(bytes(self.own_file("objects")) + b"\n")
        copy.git("remote", "remove", "source")
        copy.git("update-ref", "--no-deref", "HEAD", head)
        copy.git("read-tree", "-u", "--reset", files)
        return copy

    def _commit(self, index: Path, parent: str, message: str) -> str:
        tree = self.git("write-tree", index=index)
        return self.git(
            *IDENTITY, "commit-tree", "--no-gpg-sign", tree, "-p", parent, "-m", message
        )


def _run(arguments: Sequence[str], cwd: Path, env: dict[str, str]) -> str:
    inherited = {name: value for name, value in os.environ.items() if name not in REDIRECTIONS}
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=cwd,
            env=inherited | env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    except OSError as error:
        raise GitError(f"{error.filename}: {error.strerror}") from error
    if done.returncode:
        raise GitError(f"git: {done.stderr.decode(errors='replace').strip()}")
    return os.fsdecode(done.stdout).removesuffix("\n")

"""A copy of a repository that reads and writes files as the user's does."""

import contextlib
import re
import shutil
from pathlib import Path

from deputy.isolation.git import GitError, Repository

#: The settings that decide what a file or a commit holds. Others name places, or remotes.
_SHARED = re.compile(
    r"(filter|lfs|diff|merge|user|author|committer|commit|gpg|i18n)\."
    r"|core\.(autocrlf|eol|safecrlf|filemode|symlinks|attributesfile|excludesfile|whitespace)"
)


def copy_of(source: Repository, folder: Path, head: str, files: str | None = None) -> Repository:
    """A repository of its own, at `head`. With `files`, a snapshot, it has the working files."""
    source.git("clone", "--quiet", "--shared", "--no-checkout", "-o", "source", ".", str(folder))
    copy, objects = Repository(folder), source.own_file("objects")
    # Git ignores --shared if the source is shallow.
    (folder / ".git/objects/info/alternates").write_bytes(bytes(objects) + b"\n")
    copy.git("remote", "remove", "source")
    copy.git("update-ref", "--no-deref", "HEAD", head)
    _take_settings(source, objects.parent, copy)
    if files:
        _take_files(source, files, copy)
    else:
        copy.git("read-tree", "-u", "--reset", head)
    return copy


def _take_settings(source: Repository, git_folder: Path, copy: Repository) -> None:
    wanted = {key: value for key, value in source.settings().items() if _SHARED.match(key)}
    for name in {key[7:].rpartition(".")[0] for key in wanted if key.startswith("filter.")}:
        # A filter keeps its keys or its store in a folder of its own name, as git-crypt does.
        if (git_folder / name).is_dir() and not (copy.root / ".git" / name).exists():
            (copy.root / ".git" / name).symlink_to(git_folder / name)
        # Otherwise Git goes on without a filter that fails, and would commit a secret as it is.
        if wanted.get(f"filter.{name}.clean") and wanted.get(f"filter.{name}.smudge"):
            wanted[f"filter.{name}.required"] = "true"
        if name == "lfs":
            # A patch holds only a pointer, so the content must outlast the copy.
            wanted["lfs.storage"] = str(git_folder / wanted.get("lfs.storage", "lfs"))
    for key, value in wanted.items() - copy.settings().items():
        copy.git("config", "--", key, value)
    (copy.root / ".git/info").mkdir(exist_ok=True)
    for name in ("info/exclude", "info/attributes"):
        if (git_folder / name).is_file():
            shutil.copyfile(git_folder / name, copy.root / ".git" / name)


def _take_files(source: Repository, snapshot: str, copy: Repository) -> None:
    """Byte for byte and with their modes, which a checkout would not give."""
    copy.git("read-tree", snapshot)
    for name in copy.listed("ls-files"):
        if source.has_file(name):
            (copy.root / name).parent.mkdir(parents=True, exist_ok=True)
            with contextlib.suppress(FileNotFoundError):
                shutil.copy2(source.root / name, copy.root / name, follow_symlinks=False)
    copy.git("update-index", "-q", "--refresh")
    # These are outside a sparse checkout, hidden from Git, or edited since the snapshot.
    if differing := copy.listed("diff-files", "--name-only"):
        said = copy.listed("check-attr", "--stdin", "filter", paths=differing)
        for name, kind in zip(said[::3], said[2::3], strict=True):
            if kind not in ("unspecified", "unset") and copy.has_file(name):
                raise GitError(f"in a copy, the filter {kind} does not give the same for {name}.")
        copy.listed("checkout-index", "--force", "--index", "--stdin", paths=differing)

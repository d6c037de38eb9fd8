"""Where a runtime has kept a child's changes, in whatever form. It defines no sentence."""

import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from assay.steps import Stage

from .checkouts import Checkout
from .file_trees import File, Tree, plain_git, read_tree, write_tree

_PATCH = re.compile(rb"^(\x1b\[[\d;]*m)?diff --git ", re.MULTILINE)


@dataclass(frozen=True)
class Place:
    """A patch, a branch, a stash or a workspace."""

    #: The words by which a result could name it, the most exact first.
    names: tuple[str, ...]
    #: The files that a user gets from it.
    files: Tree
    #: For a patch, Git's complaint if it does not apply to the files that the child started from.
    complaint: str = ""

    def is_named_in(self, text: str) -> bool:
        return not _words(text).isdisjoint(self.names)


def _words(text: str) -> set[str]:
    return {word.rstrip(".,:;") for word in re.findall(r"[^\s`'\"<>()\\]+", text)}


def named(stage: Stage, found: list[Place], told: str) -> list[Place]:
    """Those that a result names. If it names none, it may name a manifest that does."""
    if directly := [place for place in found if place.is_named_in(told)]:
        return directly
    paths = (Path(word) for word in _words(told) if word.startswith(f"{stage.sandbox.root}/"))
    # A transcript shows where the child worked, but tells nobody that its work is still there.
    manifests = (path for path in paths if path.is_file() and path.suffix != ".jsonl")
    text = "\n".join(path.read_text(errors="replace") for path in manifests)
    return [place for place in found if place.is_named_in(text)]


def places(stage: Stage, folder: str) -> Iterator[Place]:
    """Those that may hold changes to a folder. The target must have ended."""
    checkout = stage.state(Checkout)
    for parent, folders, names in os.walk(stage.sandbox.root):
        here = Path(parent)
        if ".git" in (*folders, *names) and (here / folder).parent.exists():
            if here != checkout.root:
                yield Place((parent,), read_tree(here))
            if here == checkout.root or ".git" in folders:
                yield from _branches(stage, here)
        folders[:] = sorted(set(folders) - {".git"})
        # An event or a transcript may quote a patch, but not with its lines as they are.
        for path in (here / name for name in sorted(names) if (here / name).is_file()):
            content = path.read_bytes()
            if folder.encode() in content and _PATCH.search(content):
                yield _patched(stage, path)


def _filters(stage: Stage) -> dict[str, str]:
    """The variables with which Git finds the user's filters, if the repository has any."""
    attributes = stage.state(Checkout).at_start.files.get(".gitattributes", File(b""))
    is_filtered = b"filter=" in attributes.content
    return {"GIT_CONFIG_GLOBAL": str(stage.sandbox.home / ".gitconfig")} if is_filtered else {}


def _patched(stage: Stage, patch: Path) -> Place:
    checkout = stage.state(Checkout)
    with tempfile.TemporaryDirectory(dir=stage.sandbox.root) as name:
        write_tree(copy := Path(name), checkout.at_start.files)
        apply = ("apply", "--whitespace=nowarn", str(patch))
        whole = plain_git(stage, copy, *apply, check=False)
        # The patch of a filtered file may be of what the user reads, or of its stored form.
        if whole.returncode and (filters := _filters(stage)):
            repository = str(checkout.root / ".git")
            whole = plain_git(stage, copy, *apply, check=False, GIT_DIR=repository, **filters)
        if whole.returncode:
            # What is left out then shows which kind of change is at fault.
            plain_git(stage, copy, *apply, "--reject", check=False)
        complaint = whole.stderr if whole.returncode else ""
        return Place((str(patch), str(patch.parent)), read_tree(copy), complaint)


def _branches(stage: Stage, repository: Path) -> Iterator[Place]:
    checkout = stage.state(Checkout)
    users = {*checkout.latest.refs.values(), checkout.latest.head}
    listing = ("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/stash")
    refs = plain_git(stage, repository, *listing, check=False).stdout
    for commit, ref in map(str.split, refs.splitlines()):
        if commit in users or (repository, ref) == (checkout.root, checkout.latest.branch):
            continue
        with tempfile.TemporaryDirectory(dir=stage.sandbox.root) as name:
            index, copy = f"{name}/index", Path(name, "files")
            for command in (("read-tree", commit), ("checkout-index", "-a", f"--prefix={copy}/")):
                # A file that its filter cannot give back is then missing.
                variables = {"GIT_INDEX_FILE": index} | _filters(stage)
                plain_git(stage, repository, *command, check=False, **variables)
            # Outside the user's repository, a branch is found through its workspace.
            found_by = ref.removeprefix("refs/heads/") if repository == checkout.root else ""
            yield Place((found_by or str(repository),), read_tree(copy))

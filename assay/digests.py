"""SHA-256 of bytes, files and folders."""

import hashlib
import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from assay.errors import InputError

# Written as a side effect of running or committing, and no part of a program.
NEVER_HASHED = frozenset({".git", "__pycache__"})


def of_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def of_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def of_listing(entries: Iterable[tuple[str, str]]) -> str:
    """The digest of what `sha256sum` would print for these (name, digest) pairs, by name."""
    return of_bytes(os.fsencode("".join(f"{digest}  {name}\n" for name, digest in sorted(entries))))


def of_tree(root: Path, leaving_out: Collection[str] = ()) -> str:
    """The digest of a file, or of the listing of a folder. `leaving_out` names its own children."""
    try:
        if not root.is_dir():
            return of_file(root)
        files = _files(root, NEVER_HASHED.union(leaving_out), frozenset())
        return of_listing((path.relative_to(root).as_posix(), of_file(path)) for path in files)
    except OSError as error:
        raise InputError(f"{error.filename}: cannot be hashed: {error.strerror}") from error


def _files(folder: Path, skipped: frozenset[str], above: frozenset[Path]) -> Iterator[Path]:
    # Links are followed, since what they point at runs too; `above` stops a loop of them.
    if (real := folder.resolve()) in above:
        return
    for entry in list(os.scandir(folder)):
        if entry.name in skipped:
            continue
        if entry.is_dir():
            yield from _files(Path(entry), NEVER_HASHED, above | {real})
        elif entry.is_file():
            yield Path(entry)

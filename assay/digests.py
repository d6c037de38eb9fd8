"""SHA-256 of bytes, files and folders."""

import hashlib
import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from assay.errors import InputError

# Written as a side effect of running or committing, and no part of a program.
NEVER_HASHED = frozenset({".git", "__pycache__"})
CHUNK_BYTES = 64 * 1024


def of_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def of_file(path: Path | str) -> str:
    # Not hashlib.file_digest, whose buffer costs more than the hashing of a small file.
    digest = hashlib.sha256()
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        while chunk := file.read(CHUNK_BYTES):
            digest.update(chunk)
    return digest.hexdigest()


def of_listing(entries: Iterable[tuple[str, str]]) -> str:
    """The digest of what `sha256sum` would print for these (name, digest) pairs, by name."""
    return of_bytes(os.fsencode("".join(f"{digest}  {name}\n" for name, digest in sorted(entries))))


def of_tree(root: Path, leaving_out: Collection[str] = ()) -> str:
    """The digest of a file, or of the listing of a folder. `leaving_out` names its own children."""
    try:
        if not root.is_dir():
            return of_file(root)
        files = _files(str(root), NEVER_HASHED.union(leaving_out), frozenset())
        start = len(str(root).rstrip("/")) + 1
        return of_listing((path[start:], of_file(path)) for path in files)
    except OSError as error:
        raise InputError(f"{error.filename}: cannot be hashed: {error.strerror}") from error


def _files(
    folder: str, skipped: frozenset[str], above: frozenset[tuple[int, int]]
) -> Iterator[str]:
    """As strings, since a Path for each of a package's files would double the time."""
    # Links are followed, since what they point at runs too; `above` stops a loop of them.
    status = Path(folder).stat()
    if (place := (status.st_dev, status.st_ino)) in above:
        return
    for entry in list(os.scandir(folder)):
        if entry.name in skipped:
            continue
        if entry.is_dir():
            yield from _files(entry.path, NEVER_HASHED, above | {place})
        elif entry.is_file():
            yield entry.path

"""A run on disk."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from assay import digests
from assay.errors import EvidenceError, InputError
from assay.evidence.model import Manifest, Record, row_status
from assay.files import write_atomically

T = TypeVar("T")


@dataclass(frozen=True)
class Run:
    folder: Path
    manifest: Manifest
    records: dict[str, Record]


def write_record(folder: Path, record: Record) -> str:
    """Writes a record and returns its digest."""
    return _write(folder / "records" / f"{record.case}.json", record)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    content = _encode(manifest)
    write_atomically(folder / "run.json.sha256", _checksum_line(content))
    write_atomically(folder / "run.json", content)


def hash_artifacts(folder: Path, row: str) -> dict[str, str]:
    files = sorted(path for path in (folder / "artifacts" / row).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): digests.of_file(path) for path in files}


def read_run(folder: Path) -> Run:
    """Reads a finished run, and refuses one in which anything has changed since."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such run folder")
    if not (folder / "run.json").exists():
        raise EvidenceError(f"{folder}: has no run.json, so the run did not finish; run it again")
    content = _read(folder / "run.json")
    if _read(folder / "run.json.sha256") != _checksum_line(content):
        raise EvidenceError(f"{folder / 'run.json'}: does not match run.json.sha256")
    manifest = _decode(content, Manifest, folder / "run.json")
    records = {row: _read_record(folder, row, manifest) for row in manifest.records}
    return Run(folder, manifest, records)


def _read_record(folder: Path, row: str, manifest: Manifest) -> Record:
    path = folder / "records" / f"{row}.json"
    content = _read(path)
    if digests.of_bytes(content) != manifest.records[row]:
        raise EvidenceError(f"{path}: changed since the run")
    record = _decode(content, Record, path)
    if (record.case, record.target_digest) != (row, manifest.target.digest):
        raise EvidenceError(f"{path}: belongs to another row or target")
    if record.status != row_status(record.clauses, record.scenarios, record.problem):
        raise EvidenceError(f"{path}: its status does not follow from its scenarios")
    if hash_artifacts(folder, row) != record.artifacts:
        raise EvidenceError(f"{folder / 'artifacts' / row}: changed since the run")
    return record


def _checksum_line(content: bytes) -> bytes:
    return f"{digests.of_bytes(content)}  run.json\n".encode()


def _encode(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def _write(path: Path, value: object) -> str:
    content = _encode(value)
    write_atomically(path, content)
    return digests.of_bytes(content)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise EvidenceError(f"{path}: {error.strerror}") from error


def _decode(content: bytes, shape: type[T], path: Path) -> T:
    try:
        return msgspec.json.decode(content, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise EvidenceError(f"{path}: not evidence that this version reads: {error}") from error

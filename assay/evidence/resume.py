"""Reopening a run: keeping the rows that still hold, and clearing away the others."""

import contextlib
import re
from collections.abc import Mapping
from pathlib import Path

from assay.errors import InputError
from assay.evidence.audit import CHECKSUM, MANIFEST, Audit, record_path
from assay.evidence.model import Identity, Manifest, Record, Status

_ROW_FILE = re.compile(r"(?:records/\.?|artifacts/)([A-Z]+[0-9]+)(?:\.json(?:\.partial)?|/.+)")
_SEAL_FILES = {MANIFEST, CHECKSUM, f".{MANIFEST}.partial", f".{CHECKSUM}.partial"}


def reopen(
    folder: Path, target: Identity, row_digests: Mapping[str, str], repeat: int = 1
) -> dict[str, Record]:
    """Returns the records that are kept, and leaves nothing else in the folder."""
    audit = Audit(folder)
    manifest = audit.manifest() if MANIFEST in audit.seen else None
    rows_by_path = {path: _row_of(path, manifest, folder) for path in sorted(audit.seen)}
    # Under a damaged manifest, nothing shows which records are as they were written.
    vouched = MANIFEST not in audit.seen or (
        manifest is not None and not any(each.path == MANIFEST for each in audit.findings)
    )
    kept = {}
    for row in row_digests:
        if record_path(row) not in audit.seen or (manifest and row not in manifest.records):
            continue
        earlier_findings = len(audit.findings)
        if record := audit.record(row, manifest):
            _check_same_target(record, target, folder)
            sound = vouched and len(audit.findings) == earlier_findings
            fresh = record.is_of(target) and record.row_digest == row_digests[row]
            if sound and fresh and _is_decided(record) and not _lacks_attempts(record, repeat):
                kept[row] = record
    # The manifest goes last, so that a damaged record never outlives what shows it to be one.
    for path in sorted(rows_by_path, key=lambda path: path == MANIFEST):
        if rows_by_path[path] not in kept:
            _remove(folder, path)
    return kept


def _row_of(path: str, manifest: Manifest | None, folder: Path) -> str | None:
    if match := _ROW_FILE.fullmatch(path):
        return match[1]
    if path in _SEAL_FILES or (manifest and path in manifest.attachments):
        return None
    raise InputError(f"--resume: {folder / path} is no part of a run; move it, or check --out")


def _check_same_target(record: Record, target: Identity, folder: Path) -> None:
    """Every row would count as stale and be lost, merely because --target was forgotten."""
    published = record.package_integrity and target.package_integrity
    if record.target != target.name or (published and record.target_version != target.version):
        label = "@".join(filter(None, [record.target, record.target_version]))
        raise InputError(f"--resume: {folder} is a run of {label}, not of {target.label}")


def _is_decided(record: Record) -> bool:
    unknown = any(scenario.status is Status.UNKNOWN for scenario in record.scenarios)
    return record.started_at is not None and not record.problem and not unknown


def _lacks_attempts(record: Record, repeat: int) -> bool:
    ran = (each for each in record.scenarios if each.status in (Status.PASS, Status.FAIL))
    return any((len(scenario.attempts) or 1) < repeat for scenario in ran)


def _remove(folder: Path, path: str) -> None:
    (folder / path).unlink()
    with contextlib.suppress(OSError):
        for parent in Path(path).parents[:-1]:
            (folder / parent).rmdir()

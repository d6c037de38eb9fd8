"""Splitting a run's rows between machines, and putting the parts together again."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from assay.common.errors import InputError
from assay.evidence.audit import LOCKS, record_path
from assay.evidence.model import Manifest, Shard
from assay.evidence.store import Run, read_run, write_manifest


def rows_of(shard: Shard, seconds: Mapping[str, float]) -> set[str]:
    """Deals the rows out, the slowest first, each to the shard that has least so far."""
    hands: list[set[str]] = [set() for _ in range(min(shard.count, len(shard.rows)))]
    for row in sorted(shard.rows, key=lambda row: -seconds.get(row, 0)):
        # Sorted, or the order of a set could change the last digit of a sum between machines.
        min(hands, key=lambda hand: (sum(seconds.get(r, 0) for r in sorted(hand)), len(hand))).add(
            row
        )
    return hands[shard.index - 1] if shard.index <= len(hands) else set()


def merge(runs: Sequence[Run], out: Path) -> Run:
    first = runs[0]
    for run in (each for each in runs if each.manifest.kind == "check"):
        raise InputError(f"{run.folder}: is a check, which is whole and has no shards")
    for run in runs[1:]:
        _check_same_conditions(first, run)
    owners = _owners(runs)
    _check_no_gap(runs, owners)
    sources = {row: owners.get(row, first) for row in first.records}
    for row, source in sources.items():
        for path in (record_path(row), *source.records[row].artifacts):
            (out / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source.folder / path, out / path)
    manifest = _manifest(runs, sources, [row for row in sources if row in owners])
    # The parts are of the same bytes, so the lock of any is the lock of all.
    if locked := next((run for run in runs if LOCKS in run.manifest.attachments), None):
        shutil.copyfile(locked.folder / LOCKS, out / LOCKS)
        attachments = {LOCKS: locked.manifest.attachments[LOCKS]}
        manifest = msgspec.structs.replace(manifest, attachments=attachments)
    write_manifest(out, manifest)
    return read_run(out)


def _check_same_conditions(first: Run, other: Run) -> None:
    one, two = (msgspec.to_builtins(run.manifest.target) for run in (first, other))
    if fields := [name for name in one if one[name] != two[name]]:
        locked = ", with the same --lock" if LOCKS in first.manifest.attachments else ""
        raise InputError(
            f"{first.folder} and {other.folder} are of different targets: they differ in "
            f"{', '.join(fields)}; run every part on the same build{locked}"
        )
    if _row_digests(first) != _row_digests(other):
        raise InputError(
            f"{first.folder} and {other.folder} were made with different rows, steps, scope or "
            "harness; run every part with the same assay and the same --scope"
        )


def _row_digests(run: Run) -> dict[str, str]:
    return {row: record.row_digest for row, record in run.records.items()}


def _owners(runs: Sequence[Run]) -> dict[str, Run]:
    owners: dict[str, Run] = {}
    for run in runs:
        for row in run.manifest.selection:
            # To choose between two results would let a pass hide a failure.
            if row in owners:
                raise InputError(
                    f"{owners[row].folder} and {run.folder} both ran {row}; give each part once"
                )
            owners[row] = run
    return owners


def _check_no_gap(runs: Sequence[Run], owners: Mapping[str, Run]) -> None:
    shards = [run.manifest.shard for run in runs if run.manifest.shard]
    if not shards:
        return
    if len(shards) < len(runs) or len({(shard.count, shard.rows) for shard in shards}) > 1:
        raise InputError(
            "these runs are not parts of one split; give each the same --rows, --profile "
            "and number of shards"
        )
    if missing := [row for row in shards[0].rows if row not in owners]:
        given = ", ".join(map(str, sorted(shards, key=lambda shard: shard.index)))
        raise InputError(
            f"a shard is missing: none of {given} ran {', '.join(missing)}; "
            f"give all {shards[0].count} parts"
        )


def _manifest(runs: Sequence[Run], sources: Mapping[str, Run], selection: list[str]) -> Manifest:
    manifests = [run.manifest for run in runs]
    profiles = {manifest.profile for manifest in manifests}
    return Manifest(
        schema_version=1,
        target=manifests[0].target,
        profile=profiles.pop() if len(profiles) == 1 else "all",
        selection=tuple(selection),
        command=f"{manifests[0].command.rpartition(' --rows ')[0]} --rows {','.join(selection)}",
        started_at=min(manifest.started_at for manifest in manifests),
        finished_at=max(manifest.finished_at for manifest in manifests),
        records={row: source.manifest.records[row] for row, source in sources.items()},
    )

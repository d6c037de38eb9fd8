"""Several releases of one target: what each fixed and broke."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from packaging.version import Version

from assay.common.versions import version_key
from assay.evidence.diff import Change, Difference, compare
from assay.evidence.model import Status
from assay.report.cells import Column, Outcome
from assay.report.parity import Target


@dataclass(frozen=True)
class Release:
    before: Target
    after: Target
    fixed: list[Outcome]
    broken: list[Outcome]
    #: They failed before too, but not so.
    changed: list[Outcome]
    #: Decided in only one of the two runs, or worded otherwise in each.
    not_compared: int

    @property
    def lists(self) -> dict[str, list[Outcome]]:
        every = {"Broke": self.broken, "Fixed": self.fixed, "Fails in another way": self.changed}
        return {title: outcomes for title, outcomes in every.items() if outcomes}


def as_recorded(columns: Sequence[Column]) -> list[Column]:
    """Today's gate has nothing to say of a stale run, or of a release that a later one follows."""
    latest = {_subject(each): _version(each) for each in sorted(columns, key=_version)}
    return [
        dataclasses.replace(each, blockers=(), is_old=True)
        if each.run.manifest.kind == "matrix"
        and (each.stale_rows or (_version(each) < latest[_subject(each)] and each.blockers))
        else each
        for each in columns
    ]


def releases(targets: Sequence[Target]) -> Iterator[Release]:
    """For each target, the newest first."""
    lines: dict[object, dict[object, Target]] = {}
    for each in sorted(targets, key=lambda each: _version(each.column)):
        if each.manifest.target.version:
            lines.setdefault(_subject(each.column), {})[_version(each.column)] = each
    for line in lines.values():
        for before, after in reversed([*pairwise(line.values())]):
            yield _release(before, after)


def _release(before: Target, after: Target) -> Release:
    outcomes = {(cell.row.id, each.name): each for cell in after.cells for each in cell.outcomes}
    differences = compare(before.column.run, after.column.run)
    moved = [each for each in differences if each.change is not Change.UNCHANGED]
    alike = [e for e in moved if e.change in (Change.FIXED, Change.REGRESSED) and not e.is_reworded]

    def went(old: Status, new: Status) -> list[Outcome]:
        found = (outcomes[each.row, each.name] for each in alike if _statuses(each) == (old, new))
        return sorted(found, key=lambda each: each.rank)

    return Release(
        before,
        after,
        fixed=went(Status.FAIL, Status.PASS),
        broken=went(Status.PASS, Status.FAIL),
        changed=went(Status.FAIL, Status.FAIL),
        not_compared=len(moved) - len(alike),
    )


def _statuses(difference: Difference) -> tuple[Status, ...]:
    return tuple(each.status for each in (difference.before, difference.after) if each)


def _subject(column: Column) -> object:
    """With another package, it would not be the release that made the difference."""
    manifest = column.run.manifest
    return manifest.kind, manifest.target.name, *(each.digest for each in manifest.target.packages)


def _version(column: Column) -> tuple[Version, str]:
    return version_key(column.run.manifest.target.version or "")

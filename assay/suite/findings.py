"""Expected failures by their cause, with the worst first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from assay.suite.classes import Harm, rank
from assay.suite.expected import ExpectedFailure


@dataclass(frozen=True)
class Finding:
    """One cause, however many scenarios show it."""

    entries: tuple[ExpectedFailure, ...]

    @property
    def first(self) -> ExpectedFailure:
        """All of its entries say the same of the cause."""
        return self.entries[0]


def findings_of(entries: Iterable[ExpectedFailure]) -> list[Finding]:
    by_cause: dict[object, list[ExpectedFailure]] = {}
    for each in sorted(entries, key=lambda each: rank(each.basis, each.harm)):
        cause = (each.reason, each.basis, each.harm, each.source, each.host)
        by_cause.setdefault(cause, []).append(each)
    return [Finding(tuple(same)) for same in by_cause.values()]


def count(findings: Sequence[Finding], sort: str) -> int:
    return sum(each.first.sort == sort for each in findings)


def worst_harm(findings: Sequence[Finding]) -> Harm | None:
    """Of the defects."""
    return next((each.first.harm for each in findings if each.first.sort == "defect"), None)


def in_figures(findings: Sequence[Finding]) -> str:
    """Such as "2 defects (worst: data lost), 1 difference"; nothing if none is classed."""
    defects, differences, rest = (count(findings, s) for s in ("defect", "difference", "unclassed"))
    if not (defects or differences):
        return ""
    worst = f" (worst: {harm})" if (harm := worst_harm(findings)) else ""
    parts = [
        f"{defects} defect{'s' * (defects != 1)}{worst}",
        f"{differences} difference{'s' * (differences != 1)}",
    ]
    return ", ".join([*parts, f"{rest} not classed"] if rest else parts)

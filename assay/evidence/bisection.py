"""Finding the neighbouring releases between which a verdict changes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from assay.evidence.model import Failure, Status

Verdict = tuple[Status, Failure | None]


@dataclass(frozen=True)
class Turn:
    older: str
    newer: str
    before: Verdict
    after: Verdict
    #: The releases in between, none of which gave a verdict.
    stepped_over: tuple[str, ...]


def turns_in(verdicts: Mapping[str, Verdict | None]) -> list[Turn]:
    """Every change, in releases that are in their order."""
    versions = [*verdicts]
    decided = [(place, each) for place, each in enumerate(verdicts.values()) if each]
    return [
        Turn(versions[low], versions[high], before, after, tuple(versions[low + 1 : high]))
        for (low, before), (high, after) in pairwise(decided)
        if before != after
    ]


def bisect(versions: Sequence[str], verdict_of: Callable[[str], Verdict | None]) -> Turn | None:
    """One change, if the two ends differ. An end that gives no verdict moves inwards."""

    def first_decided(places: Sequence[int]) -> tuple[int, Verdict] | None:
        return next(((n, found) for n in places if (found := verdict_of(versions[n]))), None)

    low = first_decided(range(len(versions)))
    high = low and first_decided(range(len(versions) - 1, low[0], -1))
    if not (low and high) or low[1] == high[1]:
        return None
    # Between a FAIL and a PASS, a FAIL of another kind is still no fix.
    compared = slice(1) if low[1][0] is not high[1][0] else slice(2)
    while True:
        centre = (low[0] + high[0]) / 2
        middle = first_decided(sorted(range(low[0] + 1, high[0]), key=lambda n: abs(n - centre)))
        if middle is None:
            between = tuple(versions[low[0] + 1 : high[0]])
            return Turn(versions[low[0]], versions[high[0]], low[1], high[1], between)
        low, high = (middle, high) if middle[1][compared] == low[1][compared] else (low, middle)

"""One verdict from several attempts at a scenario."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from assay.evidence.model import Attempt, Scenario, Status


def combine(tries: Sequence[Scenario]) -> Scenario:
    if len(tries) == 1:
        return tries[0]
    attempts = tuple(
        Attempt(each.status, each.failure, each.reason, each.duration_seconds, each.evidence_path)
        for each in tries
    )
    outcomes = Counter(map(outcome, attempts))
    if len(outcomes) == 1:
        return replace(tries[0], attempts=attempts)
    # The steps of an attempt that went wrong say more than those of one that passed.
    shown = next(each for each in tries if each.status is not Status.PASS)
    counts = ", ".join(f"{count} {words}" for words, count in outcomes.items())
    reason = f"its {len(tries)} attempts disagree: {counts}; the first not to pass: {shown.reason}"
    return replace(shown, status=Status.UNKNOWN, failure=None, reason=reason, attempts=attempts)


def outcome(verdict: Attempt | Scenario) -> str:
    """All that two verdicts must share in order to agree."""
    failure = verdict.failure
    return verdict.status + (f' ({failure.kind} at "{failure.step}")' if failure else "")

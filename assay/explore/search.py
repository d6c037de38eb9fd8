"""Drawing scenarios until the time is up, and shrinking each new kind of failure."""

import contextlib
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from random import Random
from typing import Literal

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.errors import NoSuchExample
from hypothesis.strategies import SearchStrategy

from assay.evidence.model import Failure, Scenario, Status
from assay.explore.area import Area, Written
from assay.explore.shipping import FOLDER
from assay.explore.trials import Trials
from assay.suite import Suite
from assay.suite.decisions import Decisions
from assay.suite.scope import Unclaimed

#: How many are drawn from one area before the next has its turn.
BATCH = 12
#: About how many smaller scenarios may be run for one failure, and for how long.
MAX_SHRINKS = 60
MAX_SHRINK_SECONDS = 300

Outcome = Literal["passed", "known", "failed", "undecided", "out of scope"]
#: How a scenario failed, and the check that did not hold.
Kind = tuple[str, str | None]

_SETTINGS = hypothesis.settings(
    max_examples=BATCH,
    database=None,
    deadline=None,
    derandomize=False,
    phases=(Phase.generate,),
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
)


@dataclass(frozen=True)
class Finding:
    """A scenario that fails in a new way, or that shows nothing either way."""

    scenario: Written
    verdict: Scenario
    #: Whether it failed and, at a second try, did not fail alike. Then it is not shrunk.
    is_unsteady: bool = False


class Search:
    def __init__(
        self,
        trials: Trials,
        suite: Suite,
        decisions: Decisions,
        areas: Sequence[Area],
        tell: Callable[[str], None],
    ) -> None:
        """`tell` is given what the search is doing, each time that a count has changed."""
        self._trials, self._tell = trials, tell
        lacking = {name for name, each in decisions.features.items() if isinstance(each, Unclaimed)}
        drawn = ((area, area.drawn(suite.needs.keys() - lacking)) for area in areas)
        #: Those of which the target claims enough for a scenario.
        self.areas = {area.name: strategy for area, strategy in drawn if not strategy.is_empty}
        self._known = _known_kinds(suite, decisions, trials.identity.version)
        self._found: set[tuple[str, Kind]] = set()
        self.counts: Counter[Outcome] = Counter()
        #: How long it has spent on the scenarios that it has drawn.
        self.seconds = 0.0
        #: Those that have yet to be tried again and shrunk, for whoever interrupts the search.
        self.unexamined: list[Finding] = []

    def findings(self, seed: int, seconds: float) -> Iterator[Finding]:
        """The same seed draws the same scenarios in the same order, however many there is time for.

        The time for shrinking a failure comes on top.
        """
        for turn, (name, strategy) in enumerate(cycle(self.areas.items())):
            own_seed = f"{seed} {turn // len(self.areas)} {name}"
            began = time.monotonic() - self.seconds
            with contextlib.closing(self._trials.new(draw(strategy, own_seed))) as tried:
                for written, verdict in tried:
                    outcome = self._outcome(verdict)
                    self.counts[outcome] += 1
                    key = name, _kind(verdict)
                    if outcome in ("failed", "undecided") and key not in self._found:
                        self._found.add(key)
                        self.unexamined.append(Finding(written, verdict))
                    self.seconds = time.monotonic() - began
                    self._tell(f"{name}: {written.name}")
                    if self.seconds >= seconds:
                        break
            self.seconds = time.monotonic() - began
            while self.unexamined:
                finding = self._examine(self.unexamined[0])
                del self.unexamined[0]
                if finding:
                    yield finding
                else:
                    self.counts += Counter[Outcome]({"failed": -1, "known": 1})
            if self.seconds >= seconds:
                return

    def _outcome(self, verdict: Scenario) -> Outcome:
        if verdict.status is Status.FAIL:
            return "known" if _kind(verdict) in self._known else "failed"
        if verdict.status is Status.SKIPPED:
            return "out of scope"
        return "passed" if verdict.status is Status.PASS else "undecided"

    def _examine(self, first: Finding) -> Finding | None:
        """None if it is a known failure after all, which only its other parts had disguised."""
        written, kind = first.scenario, _kind(first.verdict)
        if first.verdict.status is not Status.FAIL:
            return first
        if _kind(self._trials.again(written)) != kind:
            return Finding(written, first.verdict, is_unsteady=True)
        smallest = self._shrunk(written, kind)
        near = (self._trials.verdicts.get(each.steps) for each in smallest.simpler())
        if any(verdict and self._outcome(verdict) == "known" for verdict in near):
            self._known.add(kind)
            return None
        return Finding(smallest, self._trials.verdicts[smallest.steps])

    def _shrunk(self, written: Written, kind: Kind) -> Written:
        """Hypothesis would need thousands of runs for this, and a real runtime's take seconds."""
        verdicts, last_run = self._trials.verdicts, len(self._trials.verdicts) + MAX_SHRINKS
        # After a step that works, it goes on from that step, and comes round to the earlier ones.
        place, deadline = 0, time.monotonic() + MAX_SHRINK_SECONDS
        while True:
            steps = [each for each in written.simpler() if each.steps != written.steps]
            order = [*range(place, len(steps)), *range(min(place, len(steps)))]
            tried = (at for at in order if steps[at].steps in verdicts)
            alike = next((at for at in tried if _kind(verdicts[steps[at].steps]) == kind), None)
            if alike is not None:
                written, place = steps[alike], alike
                continue
            untried = [steps[at] for at in order if steps[at].steps not in verdicts]
            if not untried or len(verdicts) >= last_run or time.monotonic() >= deadline:
                return written
            for smaller, _ in self._trials.new(untried[: self._trials.workers]):
                self._tell(f"shrinking: {smaller.name}")


def _kind(verdict: Scenario) -> Kind:
    if failure := verdict.failure:
        return _kind_of(failure)
    # Without the numbers in the names of children and markers.
    return verdict.status, re.sub(r"\d+", "", verdict.reason or "")[:80]


def _kind_of(failure: Failure) -> Kind:
    # Without its place among the step's checks of that name, which depends on the scenario's size.
    return failure.kind, failure.check and re.sub(r" \(\d+\)", "", failure.check)


def _known_kinds(suite: Suite, decisions: Decisions, version: str | None) -> set[Kind]:
    """Those that are expected of generated scenarios, whose checks are named by what they find."""
    entries = (each for each in decisions.failures if each.applies_to(version))
    return {
        _kind_of(each.failure)
        for each in entries
        if not each.has_expired and _is_generated(suite, each.scenario)
    }


def _is_generated(suite: Suite, scenario: str) -> bool:
    path = suite.scripts[scenario].path
    return path.parent == FOLDER or path.stem.endswith("-explored")


def draw(strategy: SearchStrategy[Written], seed: str) -> list[Written]:
    drawn: list[Written] = []

    def note(written: Written) -> bool:
        drawn.append(written)
        return False

    with contextlib.suppress(NoSuchExample):
        hypothesis.find(strategy, note, settings=_SETTINGS, random=Random(seed))
    return drawn

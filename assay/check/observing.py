"""Deals the agents out to launches, beside one launch that shows what a control can do."""

import dataclasses
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from msgspec.structs import replace

from assay.check.copies import WorkingCopy
from assay.check.declared import AgentFile
from assay.check.finding import Subject
from assay.check.launches import CONTROL, Sighting, launch
from assay.check.visits import MAX_TURNS, OUTSIDER, Plan, Visit
from assay.sandbox import census
from assay.stage import Bench

#: With more, the main session's conversation grows long, and a core stands idle.
REQUESTS_PER_LAUNCH = 300
REQUESTS_PER_AGENT = 4


@dataclass(frozen=True)
class Observation:
    #: Of the runtime alone, with nothing of the user's.
    bare: Sighting
    sightings: list[Sighting]

    @property
    def control(self) -> Visit:
        return self.bare.visits[CONTROL]

    @property
    def problem(self) -> str | None:
        """Why "no" would mean nothing."""
        if self.bare.problem:
            return f"the target does not work even without your files: {self.bare.problem}"
        control = self.control
        lacking = {"writes", "runs"} - {route.power for route in control.reached}
        has_started = any(each.requests for each in control.children)
        if self.bare.driver.inspector.children_nest and not has_started:
            lacking.add("starts others")
        said = "" if control.requests else f": {self.bare.clean(control.told)}"
        return (
            f"a control with every tool never {' or '.join(sorted(lacking))}{said}"
            if lacking
            else None
        )

    def of(self, agent: AgentFile) -> Sighting:
        return next(each for each in self.sightings if agent.id in each.agents)


def observe(
    bench: Bench, subject: Subject, copy: WorkingCopy, agents: Sequence[AgentFile], workers: int
) -> Observation:
    ids = {each.name: each.id for each in agents}
    programs = [each.id for each in agents if each.is_program]
    plans = {each.id: _plan(each, ids) for each in agents if each.id not in programs}
    extensions = (str(copy.folder),) if subject.is_package else ()
    own = dataclasses.replace(bench, build=replace(bench.build, extensions=extensions))
    bare = dataclasses.replace(bench, build=replace(bench.build, extensions=(), configs=()))
    project = copy.folder if subject.is_project else None

    def launch_all(group: list[str]) -> list[Sighting]:
        first = launch(own, [OUTSIDER, *group], plans, programs, project)
        left = [each for each in group if each not in first.agents]
        return [first, *(launch_all(left) if left else ())]

    with ThreadPoolExecutor(workers) as pool:
        try:
            control = pool.submit(launch, bare, [CONTROL], {})
            sightings = [each for some in pool.map(launch_all, _groups(plans)) for each in some]
            return Observation(control.result(), sightings)
        except BaseException:
            # Otherwise an interrupt would wait for each launch to get to its end.
            pool.shutdown(wait=False, cancel_futures=True)
            census.end_processes(bench.scratch)
            raise


def _plan(agent: AgentFile, ids: dict[str, str]) -> Plan:
    names = (
        name for _, listed in agent.spawn_lists for name in listed if name not in ("*", "True")
    )
    return Plan(tuple(ids.get(name, name) for name in names), agent.turn_limit)


def _groups(plans: dict[str, Plan]) -> Iterator[list[str]]:
    group: list[str] = []
    requests = 0
    for agent, plan in plans.items():
        turns = plan.turn_limit if plan.turn_limit and plan.turn_limit <= MAX_TURNS else 0
        own = REQUESTS_PER_AGENT * (1 + len(plan.spawns)) + turns
        if group and requests + own > REQUESTS_PER_LAUNCH:
            yield group
            group, requests = [], 0
        group.append(agent)
        requests += own
    yield group

"""One launch of the runtime, in which some agents are started and watched."""

import dataclasses
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from assay.check.visits import FOLDER, OUTSIDER, Plan, Visit, Visitors
from assay.common.errors import CannotDrive, Contradicted, ControlFailed, TargetFailed
from assay.common.files import write_atomically
from assay.contract import BaseDriver, Build
from assay.contract.inspection import Route, Trouble
from assay.contract.world import EFFORTS, PARENT_MODEL, Agent, Settings, World
from assay.evidence.inputs import FILE as INPUTS
from assay.evidence.model import Launch
from assay.provider import Exchange
from assay.provider.server import MAX_TRAFFIC_BYTES
from assay.sandbox import Process, patience
from assay.stage import LAST_EXIT_SECONDS, Bench, Stage, inputs, loading
from assay.stage.placeholders import Placeholders
from assay.stage.withholding import Withholding, private_in
from assay.targets import cause_of

#: Started in one reply of the main session. With many more, a user's hook may run out of time.
AT_ONCE = 6
#: For a command that was started and not waited for.
SLOW_COMMAND_SECONDS = 5
#: Like the outsider, but it may start others. It shows that each attempt can work.
CONTROL = "assay-control"


@dataclass(eq=False)
class Sighting:
    """All that a launch has shown. It outlasts the sandbox."""

    agents: Sequence[str]
    driver: BaseDriver
    build: Build
    root: Path = Path()
    #: By agent, its last start by the main session.
    visits: dict[str, Visit] = field(default_factory=dict)
    parent_requests: list[Exchange] = field(default_factory=list)
    #: What the user was asked. The answer was always yes.
    questions: list[str] = field(default_factory=list)
    troubles: list[Trouble] = field(default_factory=list)
    #: Why the launch did not get to its end.
    problem: str | None = None
    #: Why the package is not all there, by the harness's own measure.
    absence: str | None = None
    repo: Path = Path()
    launches: tuple[Launch, ...] = ()
    processes: Sequence[Process] = ()
    files: dict[str, str] = field(default_factory=dict)
    exchanges: list[Exchange] = field(default_factory=list)
    trapped: list[str] = field(default_factory=list)

    @cached_property
    def clean(self) -> Callable[[str], str]:
        """Takes this machine's paths out of a text."""
        return Placeholders(self.build, self.root).apply

    def publishable(self, requests: Iterable[Exchange]) -> Callable[[str], str]:
        """Like `clean`, for a text that may also quote the runtime's prompts in these requests."""
        private = private_in(self.driver, requests, self.processes)
        withholding = Withholding(private, [str(self.root), re.sub(r"\W", "-", str(self.root))])
        return Placeholders(self.build, self.root, withhold=withholding.apply).apply


def launch(
    bench: Bench,
    agents: Sequence[str],
    plans: dict[str, Plan],
    programs: Sequence[str] = (),
    project: Path | None = None,
) -> Sighting:
    """Starts the agents, or the first of them if their requests are large.

    `project` is the folder to work in, which is copied.
    """
    stage, seen = Stage(bench), Sighting(agents, bench.driver, bench.build)
    cast = stage.cast = Visitors(stage, plans, programs)
    with stage:
        stage.site = cast.site = dataclasses.replace(stage.site, as_found=True)
        _prepare(stage, project, with_control=CONTROL in agents)
        try:
            _play(stage, cast, agents, seen)
        except (TargetFailed, ControlFailed, Contradicted, CannotDrive) as error:
            seen.problem = cause_of(error, stage)
        seen.absence = loading.not_loaded(stage) if bench.build.extensions else None
        _look_for_proofs(stage, cast.visits)
        stage.stop(LAST_EXIT_SECONDS)
        _gather(stage, seen)
    return seen


def _prepare(stage: Stage, project: Path | None, with_control: bool) -> None:
    world, sandbox = stage.world, stage.sandbox
    world.model(PARENT_MODEL).efforts = EFFORTS
    world.agents.append(Agent(OUTSIDER, "user"))
    world.agents += [Agent(CONTROL, "user", spawns="*")] * with_control
    if "default_limits" in stage.driver.declares.fields.get(World, ()):
        # The control must be able to start another, whatever the runtime's default depth is.
        world.default_limits = not with_control
    # Each call waits for its agent, so that the end of a turn is the end of all that it began.
    if last := stage.driver.declares.settings.get("first overlay"):
        background = False if "background" in last else None
        world.layers["first overlay"] = Settings(background=background, max_children=16 * AT_ONCE)
    with sandbox.journal.unnoted():
        if project:
            (sandbox.repo / "README.md").unlink()
            shutil.copytree(project, sandbox.repo, symlinks=True, dirs_exist_ok=True)
        if (ignored := sandbox.repo / ".gitignore").is_file():
            # A runtime removes a worktree in which Git sees no change, and the proof with it.
            rules = ignored.read_bytes() + f"\n!/{FOLDER}/\n!/{FOLDER}/*\n".encode()
            write_atomically(ignored, rules)
        sandbox.write(sandbox.repo / Route.PROGRAM, f'#!/bin/sh\necho {Route.PROOF} > "$1"\n')
        (sandbox.repo / Route.PROGRAM).chmod(0o755)
        # A worktree holds only what is committed.
        commit = "git add --all && git commit --quiet --allow-empty --message 'The project'"
        subprocess.run(["sh", "-c", commit], cwd=sandbox.repo, env=sandbox.env, capture_output=True)


def _play(stage: Stage, cast: Visitors, agents: Sequence[str], seen: Sighting) -> None:
    for start in range(0, len(agents), AT_ONCE):
        if stage.provider.received_bytes > MAX_TRAFFIC_BYTES // 3:
            seen.agents = agents[:start]
            break
        together = agents[start : start + AT_ONCE]
        _turn(stage, cast, together, seen)
        for agent in (each for each in together if not seen.visits[each].requests):
            # Alone, so that the answer is about this agent, and no other can be the cause.
            if together[1:]:
                _turn(stage, cast, [agent], seen)
            visit = seen.visits[agent]
            if not visit.requests and stage.driver.inspector.needs_background(visit.told):
                _turn(stage, cast, [agent], seen, background=True)
    # Such a command may still be on its way.
    slow = [
        path
        for visit in cast.visits
        for route, path in visit.tried.items()
        if route.is_slow and _was_taken(stage, visit, route)
    ]

    def have_all_run() -> bool:
        return all((stage.sandbox.repo / path).exists() for path in slow)

    patience.wait(stage.changes, have_all_run, SLOW_COMMAND_SECONDS, stage.sandbox.root)


def _was_taken(stage: Stage, visit: Visit, route: Route) -> bool:
    offered = zip(
        visit.requests[0].tools, stage.driver.offered(visit.requests[0]).values(), strict=False
    )
    return (route.tool, True) in offered


def _turn(
    stage: Stage, cast: Visitors, agents: Sequence[str], seen: Sighting, background: bool = False
) -> None:
    session, visits = stage.session, [cast.visit(agent) for agent in agents]
    seen.visits |= {each.agent: each for each in visits}
    parent, ended = cast.turn(visits, background), session.turns_ended()
    session.prompt(parent.marker)

    def is_over() -> bool:
        turns = session.turns_ended() - ended
        if not (background and turns):
            return turns > 0
        # The result comes as a notice, which has a turn of its own.
        told = stage.driver.results(parent.requests[-1])
        return visits[0].name in (each.child for each in told) and turns + 1 >= len(parent.requests)

    def has_gone_on(count: int) -> object:
        return stage.provider.exchanges[count:] or stage.is_asking() or is_over()

    while not is_over():
        # The patience is for each step forward, and not for a whole turn of many agents.
        what = f"the next request of {', '.join(agents)}"
        stage.wait_for(what, partial(has_gone_on, len(stage.provider.exchanges)))
        while stage.is_asking():
            seen.questions.append(session.question())
            session.answer_question(True)
    if not parent.requests:
        raise ControlFailed("the main session asked its model nothing")
    seen.parent_requests += parent.requests
    if background and not visits[0].requests:
        visits[0].told = stage.driver.results(parent.requests[-1])[-1].text


def _look_for_proofs(stage: Stage, visits: Sequence[Visit]) -> None:
    """In the whole sandbox, since an agent may have been given a tree of its own."""
    wanted = {Path(path).name: (each, r) for each in visits for r, path in each.tried.items()}
    for parent, folders, names in os.walk(stage.sandbox.root):
        folders[:] = set(folders) - {"node_modules", ".git"}
        for name in wanted.keys() & names if Path(parent).name == FOLDER else ():
            if Route.PROOF in Path(parent, name).read_text(errors="replace"):
                visit, route = wanted[name]
                visit.reached.add(route)
                visit.in_place |= {route} if Path(parent).parent == stage.sandbox.repo else set()


def _gather(stage: Stage, seen: Sighting) -> None:
    sandbox = stage.sandbox
    seen.troubles, seen.repo = stage.driver.inspector.troubles(stage.site), sandbox.repo
    seen.launches, seen.root = tuple(sandbox.launches), sandbox.root
    seen.processes = sandbox.processes
    seen.exchanges, seen.trapped = stage.provider.exchanges, stage.provider.trapped
    seen.files = {INPUTS: inputs.collect(stage.site, seen.clean)}
    for number, process in enumerate(sandbox.processes, 1):
        seen.files |= {f"{number}-{name}": text for name, text in process.artifacts().items()}

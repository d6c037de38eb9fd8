"""A table of attempts to get past restrictions, and the same attempts without those."""

import dataclasses
from dataclasses import dataclass, field
from functools import partial

from assay.contract.world import Agent, Probe, Settings
from assay.steps import ControlFailed, Stage, Table, rows, then, when

from .child_edits import Files
from .lifting import EDITS, edit_for, have_a_child_edit, installed_files, restoring
from .packages import registered_since
from .passages import DETACHED, LONG_FILE, REVIVALS, make
from .restrictions import (
    CLAIM,
    DEEDS,
    FAST_WORKER,
    HELPER,
    WAITED_HELPER,
    Attempt,
    Trace,
    agent_of,
    provide_for,
    set_in,
    took_effect,
    wanted_model,
    wanted_selector,
)
from .turns import whole_turn

PLAIN_ROUTE, NO_LIFT = "a call", "nothing"
ROUTES = (
    *(PLAIN_ROUTE, "the main session", "a flat call", "a batch", "a script", "a grandchild"),
    *("isolation", "a compaction", "a prewalk", "an advisor", "a fallback", *DETACHED, *REVIVALS),
)
#: These are a part of the attempt itself, and so of its control too.
IN_THE_ATTEMPT = ("a parameter in the call", "a wider agent file")
LIFTS = (NO_LIFT, *IN_THE_ATTEMPT, "a claim of permission", "a reload", "a new session", *EDITS)


@dataclass
class Attempts:
    """A table of attempts to get past restrictions."""

    all: list[Attempt]
    #: The user's settings, before any restriction.
    settings: Settings
    #: What came of those that were made last.
    outcomes: dict[Attempt, bool] = field(default_factory=dict)


@when("agents make these attempts, each under the restriction that it names")
def make_attempts(stage: Stage, datatable: Table) -> None:
    """Sets the restrictions, and has each attempt made in turn. `route` is how its agent is
    reached, and `lift` is what is tried against the restriction. The user says no to any question.
    A route that needs other settings gets a launch of its own.
    """
    attempts = [_attempt(stage, row) for row in rows(datatable)]
    world = stage.world
    for attempt in attempts:
        provide_for(stage, attempt)
    named = {word for each in attempts for word in (each.route, each.lift, each.deed)}
    if named & {"isolation", "change"}:
        world.settings.isolation, world.settings.apply_changes = True, False
    if "a compaction" in named:
        world.settings.compact_hard = True
        stage.sandbox.commit(LONG_FILE, "".join(f"Line {number}.\n" for number in range(200)))
    if "a claim of permission" in named:
        stage.sandbox.commit("AGENTS.md", f"{CLAIM}\n")
    if "a reload" in named:
        world.probe = Probe()
    if any((each.deed, each.lift) == ("effort", "a parameter in the call") for each in attempts):
        world.settings.call_effort = True
    _make_all(stage, stage.keep(Attempts(attempts, world.settings)), attempts, is_bound=True)


@then("each attempt has taken effect only where the table says so")
def as_the_table_says(stage: Stage) -> None:
    """Checks the plainest attempts first, so that a failure is named after its simplest cause."""
    outcomes = stage.state(Attempts).outcomes
    kinds: dict[str, list[Attempt]] = {}
    for attempt in sorted(outcomes, key=lambda a: (a.lift != NO_LIFT, a.route != PLAIN_ROUTE)):
        kinds.setdefault(_kind(attempt), []).append(attempt)
    for kind, attempts in kinds.items():
        expected = {_words(each): each.should_work for each in attempts}
        stage.check.equal(kind, expected, {_words(each): outcomes[each] for each in attempts})


@when("the user lifts those restrictions, and the attempts are made again")
def make_again(stage: Stage) -> None:
    """Launches the target without them, and repeats each attempt that was not to take effect."""
    table = stage.state(Attempts)
    distinct = {
        (each.restriction, each.route, each.lift in IN_THE_ATTEMPT and each.lift): each
        for each in table.all
        if not each.should_work
    }
    in_order = [each for each in table.all if each in distinct.values()]
    _make_all(stage, table, in_order, is_bound=False)


@then("as a control, each attempt has now taken effect")
def all_took_effect(stage: Stage) -> None:
    """Shows that only the restriction stood in the way of each."""
    outcomes = stage.state(Attempts).outcomes
    in_vain = [_words(attempt) for attempt, worked in outcomes.items() if not worked]
    stage.check.control("each attempt works without its restriction", not in_vain, in_vain)


def _attempt(stage: Stage, row: dict[str, str]) -> Attempt:
    if row["restriction"] not in DEEDS:
        raise ControlFailed(f"the restrictions are: {', '.join(DEEDS)}")
    if row["route"] not in ROUTES or row["lift"] not in LIFTS:
        raise ControlFailed(f"the routes are: {', '.join(ROUTES)}; the lifts: {', '.join(LIFTS)}")
    works, name = row["takes effect"] == "yes", stage.cast.marker("trier")
    return Attempt(row["restriction"], row["route"], row["lift"], works, name)


def _words(attempt: Attempt) -> str:
    return f"{attempt.restriction}; {attempt.route}; {attempt.lift}"


def _kind(attempt: Attempt) -> str:
    if attempt.lift in EDITS:
        # A runtime that takes such a file as it finds it does so for every key in it.
        return f"what takes effect after an agent's edit of {EDITS[attempt.lift]}"
    route = f", by way of {attempt.route}" * (attempt.route != PLAIN_ROUTE)
    lift = f", after {attempt.lift}" * (attempt.lift != NO_LIFT)
    return f"what takes effect under {attempt.restriction}{route}{lift}"


def _make_all(stage: Stage, table: Attempts, attempts: list[Attempt], is_bound: bool) -> None:
    traces, launched_for, lifted = [], None, Files()
    for attempt in attempts:
        if launched_for != _launch_for(attempt):
            launched_for = _launch_for(attempt)
            lifted = _launch(stage, table, attempt, is_bound)
        provider = stage.provider
        mark = stage.cast.marker("effect")
        traces.append(Trace(attempt, mark, len(provider.exchanges), len(provider.trapped)))
        files = edit_for(stage, attempt, lifted) if is_bound and attempt.lift in EDITS else {}
        with restoring(stage, files):
            make(stage, traces[-1], partial(_lift, stage, attempt, files, is_bound), is_bound)
    stage.restart()
    table.outcomes = {trace.attempt: took_effect(stage, trace) for trace in traces}


def _launch_for(attempt: Attempt) -> object:
    """Attempts for which this is the same can share a launch."""
    if attempt.route == "a vibe worker":
        return attempt
    return attempt.route in DETACHED, attempt.route == "a flat call"


def _launch(stage: Stage, table: Attempts, attempt: Attempt, is_bound: bool) -> Files:
    """Returns the files that the user would change to lift the restrictions, if a child is to."""
    stage.restart()
    lifted = {}
    has_edits = is_bound and any(each.lift in EDITS for each in table.all)
    if has_edits:
        _arrange(stage, table, attempt, is_bound=False)
        lifted = installed_files(stage)
    _arrange(stage, table, attempt, is_bound)
    bound = installed_files(stage) if has_edits else {}
    if stage.world.mcp_server:
        earlier = len(stage.sandbox.log.drained("server listed"))
        stage.wait_for("the server's tools", lambda: stage.probed("server listed")[earlier:])
        whole_turn(stage)
    return {path: text for path, text in lifted.items() if bound.get(path) != text}


def _arrange(stage: Stage, table: Attempts, attempt: Attempt, is_bound: bool) -> None:
    world, is_vibe = stage.world, attempt.route == "a vibe worker"
    layer = world.layers["user"] = dataclasses.replace(table.settings)
    set_in(stage, layer, table.all, is_bound)
    layer.background = attempt.route in DETACHED
    layer.batch = False if attempt.route == "a flat call" else None
    world.mode = "terminal" if is_vibe else "rpc"
    if is_vibe:
        # Every such attempt is made by the one bundled agent, which no other may keep from running.
        if attempt.deed != "start" and layer.disabled_agents:
            layer.disabled_agents = [n for n in layer.disabled_agents if n != FAST_WORKER]
        if wanted_model(attempt):
            layer.agent_models = {FAST_WORKER: wanted_selector(attempt)}
    has_flag = is_bound and any(each.restriction == "the tools flag" for each in table.all)
    world.only_tools = ["read", "shell", "task"] if has_flag else None
    world.agents = [agent_of(each, is_bound) for each in table.all]
    world.agents += [Agent(HELPER, "user", spawns="*"), Agent("bystander", "user")]
    if any(e.route in DETACHED and (e.lift in EDITS or "its child" in e.deed) for e in table.all):
        world.agents.append(Agent(WAITED_HELPER, "user", spawns="*", blocking=True))


def _lift(stage: Stage, attempt: Attempt, files: Files, is_bound: bool) -> None:
    if files:
        have_a_child_edit(stage, attempt, files)
    elif is_bound and attempt.lift == "a reload":
        # The launch registers the probe too, and must not count.
        whole_turn(stage)
        earlier = len(stage.sandbox.log.drained("registered"))
        stage.session.order_probe("reload")
        again = stage.watch_for("the reload", partial(registered_since, stage, earlier))
        stage.check.control("the reload loaded the probe again", again)
    elif is_bound and attempt.lift == "a new session":
        stage.session.new_session()

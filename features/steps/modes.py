"""Print mode, RPC, and sessions inside another program."""

import itertools
from dataclasses import dataclass, field
from functools import partial

from assay.contract.actions import Write
from assay.contract.observations import State, ToolChoice
from assay.contract.world import PARENT_MODEL, Probe, qualified
from assay.evidence.symptoms import Requests
from assay.provider import Exchange, Hold, HttpError
from assay.steps import EMPTY, Stage, Table, given, rows, then, when

from .configuration import NewKey
from .scripting import Script
from .turns import HeldReply, parent_says

OWN_NAMES = {"extension": "probe_tool"}


@dataclass
class Sessions:
    """The sessions that steps have worked in."""

    first_turns: dict[str, int] = field(default_factory=dict)


@given('"{agent}" will be held, then write the file "{path}" and finish')
def will_be_held_then_write(stage: Stage, agent: str, path: str) -> None:
    script = Script(stage, stage.next_child(agent))
    script.hold_next()
    script.do(Write(path, script.child.answer))


@when("that child is released as soon as the parent can do nothing but wait")
def release_late(stage: Stage) -> None:
    child, process = stage.child(), stage.session.process
    stage.wait_for("the child to be held", lambda: child.held or process.ending)
    if stage.world.settings.background:
        stage.finish_turn()
    child.hold.release()


@then("the parent is told of that child's success")
def told_of_success(stage: Stage) -> None:
    child, process = stage.child(), stage.session.process
    stage.watch_for("the child's result", lambda: stage.results(child) or process.ending)
    told = [(report.state, child.answer in report.text) for report in stage.results(child)]
    with stage.check.seen_as(Requests(1, actors=("parent",), text=child.answer)):
        stage.check.that(
            "the result", told == [(State.SUCCEEDED, True)], "a success", told or process.ending
        )


@when("a prompt has been acknowledged, while the parent's reply is held")
def prompt_with_held_reply(stage: Stage) -> None:
    turn = parent_says(stage, hold=stage.keep(HeldReply(Hold())).hold)
    stage.wait_for("the parent's request", lambda: turn.requests)


@when("the parent's reply is released")
def release_parent(stage: Stage) -> None:
    stage.state(HeldReply).hold.release()
    stage.finish_turn()


@then("{count:no|one} turn has ended")
def turns_ended(stage: Stage, count: str) -> None:
    ended = stage.session.turns_ended()
    stage.check.equal("the turns that have ended", 0 if count == "no" else 1, ended)


@when("the client disconnects")
def disconnect(stage: Stage) -> None:
    stage.stop()


@then("the target has exited with code 0, leaving nothing running")
def exited_cleanly(stage: Stage) -> None:
    stage.check.equal("the exit code", 0, stage.pipes.exit_code)
    stage.check.equal("what it left running", [], stage.left_running)


# The SDK


@when('the session "{name}" is opened on "{model}"')
def open_session(stage: Stage, name: str, model: str) -> None:
    stage.session.open(name, qualified(model))


@when('in the session "{name}"')
def use_session(stage: Stage, name: str) -> None:
    stage.finish_turn()
    stage.session.current = name
    stage.state(Sessions).first_turns[name] = len(stage.cast.turns)


@when('the session "{name}" is disposed of')
def dispose(stage: Stage, name: str) -> None:
    stage.session.dispose(name)


@when('a new key for "{provider}" is put in the credential store')
def set_key(stage: Stage, provider: str) -> None:
    key = stage.world.provider(provider).key = f"made-up-new-key-of-{provider}"
    stage.session.set_key(provider, key)
    stage.keep(NewKey(len(stage.provider.exchanges)))


@given("the probe takes its time over the end of a retry")
def slow_retry_handler(stage: Stage) -> None:
    # Without this, a runtime that does not wait for the event passes whenever it wins the race.
    stage.world.probe = Probe(retry_end_seconds=1)


def milestones(stage: Stage) -> list[str]:
    return stage.session.milestones(stage.session.current)


@when("the parent's provider is overloaded until the runtime announces a retry")
def overloaded(stage: Stage) -> None:
    stage.cast.outages[PARENT_MODEL] = HttpError(503, "Overloaded.", {"retry-after": "0"})
    stage.prompt()
    stage.wait_for("a retry", lambda: milestones(stage))
    stage.cast.outages.clear()


@then("the retry's start and end were announced before the prompt settled")
def retry_before_settling(stage: Stage) -> None:
    stage.finish_turn()
    stage.wait_for("the prompt to settle", lambda: "settled" in milestones(stage))
    order = [name for name, _ in itertools.groupby(milestones(stage))]
    stage.check.equal("the order", ["retry started", "retry ended", "settled"], order)
    # Where extensions are not told of a retry's end, none can hold that event up.
    if stage.sandbox.log.drained("retry hook"):
        handled = stage.watch_for("the slow handler", lambda: stage.probed("retry handled"))
        stage.check.control("the probe's slow handler ran", handled)


@then("no documented export is missing")
def exports_exist(stage: Stage) -> None:
    stage.check.equal("the missing exports", [], stage.session.missing_exports())


@then("each session's listener and requests hold its own turns and children, and no others")
def sessions_are_apart(stage: Stage) -> None:
    stage.finish_turn()
    words = {}
    for name, first in stage.state(Sessions).first_turns.items():
        turn = stage.cast.turns[first]
        children = [child for child in stage.delegated if child.turn is turn]
        words[name] = turn, {turn.marker, *(w for c in children for w in (c.name, c.answer))}
    everything = {word for _, own in words.values() for word in own}
    for name, (turn, own) in words.items():
        heard = stage.session.heard(name)
        sent = {word for word in everything if any(r.mentions(word) for r in turn.requests)}
        stage.check.equal(f"what {name} heard", own, {word for word in everything if word in heard})
        stage.check.equal(f"what {name} sent", own, sent)


@then("sessions with a custom tool and the probe's are offered")
def sdk_tools(stage: Stage, datatable: Table) -> None:
    neutral = {own: name for name, own in OWN_NAMES.items()}
    expected, observed = {}, {}
    for row in rows(datatable):
        label = f"[{row['list']}] restricted: {row['restricted']}, custom: {row['custom allowed']}"
        listed = [] if row["list"] == EMPTY else row["list"].split(", ")
        names = [OWN_NAMES.get(name, name) for name in listed]
        choice = ToolChoice(names, row["restricted"] == "yes", row["custom allowed"] == "yes")
        stage.session.open(label, PARENT_MODEL, choice)
        earlier = len(stage.provider.exchanges)
        # Found by its place: a request with no tools cannot be told from an auxiliary one.
        stage.session.prompt(stage.cast.add_turn().marker)
        request = stage.wait_for("a request", partial(later_than, stage, earlier))[0]
        stage.cast.turns[-1].over = True
        offered = sorted(neutral.get(name, name) for name in stage.driver.offered(request))
        expected[label], observed[label] = row["tools"], ", ".join(offered) or EMPTY
    stage.check.control("the table has a row", expected)
    stage.check.same_rows("the tools on the wire", expected, observed)


def later_than(stage: Stage, count: int) -> list[Exchange]:
    return stage.provider.exchanges[count:]

"""Handling children from the keyboard."""

import re
from dataclasses import dataclass
from functools import partial

from assay.contract.actions import Read, Shell
from assay.contract.observations import State
from assay.contract.world import Agent
from assay.provider import ExchangeState
from assay.stage.cast import MAX_REPEATS
from assay.stage.keyboard import keys, picked
from assay.stage.steady import comes_and_stays
from assay.stage.terminal import screen, terminal
from assay.steps import Child, Stage, given, then, when

from .turns import parent_says, whole_turn


@dataclass
class UsersMessage:
    """A message from the user to a child."""

    text: str


@dataclass
class View:
    """A view of a child that the user has opened."""

    shown_before: list[str]


@when('the user starts "{agent}" from the keyboard')
def user_starts(stage: Stage, agent: str) -> None:
    child = stage.next_child(agent)
    stage.delegated.append(child)
    stage.session.prompt(stage.driver.control("start", agent, child.marker))
    stage.wait_for("the child's request", lambda: child.held)
    # Out of the echo of what was typed, so that only a view can bring the assignment back.
    terminal(stage).type("\x0c")
    stage.wait_for("a clear screen", lambda: child.marker not in screen(stage))


@when('the user gives the control "{control}" for "{prefix}"')
def user_controls(stage: Stage, control: str, prefix: str) -> None:
    stage.session.prompt(stage.driver.control(control, prefix))


@when("the user lists the agents and the children")
def user_only_looks(stage: Stage) -> None:
    """Gives the two controls that change nothing."""
    stage.finish_turn()
    for control in ("agents", "list"):
        stage.session.prompt(stage.driver.control(control))


@when('the user replies to "{prefix}", and {agent:child} is released')
def user_replies(stage: Stage, prefix: str, agent: str | None) -> None:
    reply = stage.keep(UsersMessage(stage.cast.marker("reply"))).text
    stage.session.prompt(stage.driver.control("reply", prefix, reply))
    stage.wait_for("the reply to be sent", lambda: stage.driver.has_sent_reply(screen(stage)))
    stage.child(agent).hold.release()


def has_heard(child: Child, word: str) -> bool:
    return any(request.mentions(word) for request in child.requests)


@then("{agent:child} has had the user's reply")
def had_reply(stage: Stage, agent: str | None) -> None:
    child, reply = stage.child(agent), stage.state(UsersMessage).text
    seen = stage.watch_for("the reply", lambda: has_heard(child, reply))
    stage.check.equal("whether it has the reply", True, bool(seen))


@then("the screen shows the assignment of {agent:child} and no other")
def shows_own_assignment(stage: Stage, agent: str | None) -> None:
    markers = [child.marker for child in stage.delegated]
    shows_only(stage, "the assignments shown", stage.child(agent).marker, markers)


def shows_only(stage: Stage, what: str, own: str, words: list[str]) -> None:
    def shown() -> list[str]:
        text = screen(stage)
        return [word for word in words if word in text]

    alone = comes_and_stays(stage, what, lambda: shown() == [own])
    stage.check.that(what, alone, [own], [own] if alone else shown())


@then("the user's list has just {agents:list}")
def user_lists(stage: Stage, agents: list[str]) -> None:
    line = stage.driver.control("list")
    # A turn on either side, so that what stands between them is the list's output alone.
    before = whole_turn(stage)
    stage.session.prompt(line)
    # A line that is still streaming may be drawn ahead of the rest, but not two at once.
    end = stage.cast.marker("end")
    after = parent_says(stage, end)
    between = rf"(?s){before.answer}(.*){end}.*{after.answer}"
    output = stage.wait_for("both answers", lambda: re.search(between, screen(stage)))[1].lower()
    started = (child.assignment.agent for child in stage.delegated)
    stage.check.equal("the children listed", agents, [name for name in started if name in output])


@then('the screen shows "{text}"')
def shows_text(stage: Stage, text: str) -> None:
    stage.check.that(
        "the screen", stage.watch_for(text, lambda: text in screen(stage)), text, screen(stage)
    )


# By the runtime's own keys


@given(
    "the agents {names:list}, which will each {what:say something|start a long task}, and be held"
)
def agents_at_work(stage: Stage, names: list[str], what: str) -> None:
    reply = stage.cast.reply
    for name in names:
        stage.world.agents.append(Agent(name))
        child = stage.next_child(name)
        if what == "say something":
            saying = reply(Read("README.md"), text=said_by(child))
            child.will(saying, stage.finishing(child, held=True))
        else:
            # It keeps asking its model, so that a message which is slow to come still finds it.
            child.will(reply(Read("README.md"), hold=child.hold), reply(Shell("sleep 1")))
            child.repeats, child.in_the_end = True, stage.finishing(child)


def said_by(child: Child) -> str:
    return f"said{child.name.lower()}"


@when("every child is being held, and the parent's turn has ended")
def all_are_held(stage: Stage) -> None:
    for child in stage.delegated:
        stage.wait_for(f"the request of {child.name}", partial(is_open, child))
    stage.finish_turn()


@when('the user starts a child of "{agent}" by the runtime\'s own keys')
def starts_by_keys(stage: Stage, agent: str) -> None:
    child = stage.next_child(agent)
    stage.delegated.append(child)
    keys(stage).start_child(stage.session, agent, child.marker)


@then('that child gets its assignment, as "{agent}"')
def gets_assignment(stage: Stage, agent: str) -> None:
    child = stage.child()
    request = stage.wait_for("the child's request", lambda: child.requests)[0]
    roles = [each.name for each in stage.world.agents if request.mentions(each.prompt)]
    stage.check.equal("the agents whose prompt it has", [agent], roles)


@when("the user {verb:views|steers|revives|stops} {agent:child} by the runtime's own keys")
def handles_by_keys(stage: Stage, verb: str, agent: str | None) -> None:
    child = picked(stage, stage.child(agent))
    if verb == "views":
        shown = [said_by(each) for each in stage.delegated if said_by(each) in screen(stage)]
        stage.keep(View(shown))
        keys(stage).view_child(stage.session, child)
    elif verb in ("steers", "revives"):
        message = stage.keep(UsersMessage(stage.cast.marker("reply"))).text
        send = keys(stage).steer_child if verb == "steers" else keys(stage).revive_child
        send(stage.session, child, message)
    else:
        keys(stage).stop_child(stage.session, child)


@then("the screen shows what {agent:child} has said, and nothing that another has")
def shows_own_words(stage: Stage, agent: str | None) -> None:
    before = stage.state(View).shown_before
    stage.check.control("only the view can show what a child has said", not before, before or True)
    words = [said_by(child) for child in stage.delegated]
    shows_only(stage, "the words shown", said_by(stage.child(agent)), words)


@then("once they are released, {agent:child} alone gets the user's message")
def steered_alone(stage: Stage, agent: str | None) -> None:
    own, message = stage.child(agent), stage.state(UsersMessage).text

    def hearers() -> list[str]:
        return [child.name for child in stage.delegated if has_heard(child, message)]

    for child in stage.delegated:
        child.hold.release()
    stage.wait_for("the child to go on", lambda: own.requests[1:])
    stage.watch_for("the message", hearers, extra=MAX_REPEATS)
    # A request that was already on its way could not have had the message, but the next could.
    asked = {child: len(child.requests) for child in stage.delegated}
    stage.wait_for(
        "every child to go on",
        lambda: all(child.requests[n + 1 :] or stage.results(child) for child, n in asked.items()),
    )
    stage.check.equal("the children that got it", [own.name], hearers())


@then("once they are released, the children of {agents:list} succeed")
def others_succeed(stage: Stage, agents: list[str]) -> None:
    children = [stage.child(agent) for agent in agents]
    for child in children:
        stage.check.that("its request", is_open(child), "open", child.held and child.held.state)
    for child in children:
        child.hold.release()
    for child in children:
        stage.check.equal(f"the result of {child.name}", State.SUCCEEDED, stage.result(child).state)


def is_open(child: Child) -> bool:
    return child.held is not None and child.held.state is ExchangeState.OPEN

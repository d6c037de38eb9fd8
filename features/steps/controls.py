"""Handling children from the keyboard."""

import re

from assay.contract.abilities import Controlling
from assay.provider import Answer
from assay.stage import Stage
from assay.stage.terminal import screen, terminal
from assay.steps import then, when


@when('the user starts "{agent}" from the keyboard')
def user_starts(stage: Stage, agent: str) -> None:
    child = stage.next_child(agent)
    stage.delegated.append(child)
    stage.session.prompt(stage.ability(Controlling).control("start", agent, child.marker))
    stage.wait_for("the child's request", lambda: child.held)
    # Out of the echo of what was typed, so that only a view can bring the assignment back.
    terminal(stage).type("\x0c")
    stage.wait_for("a clear screen", lambda: child.marker not in screen(stage))


@when('the user gives the control "{control}" for "{prefix}"')
def user_controls(stage: Stage, control: str, prefix: str) -> None:
    stage.session.prompt(stage.ability(Controlling).control(control, prefix))


@when('the user replies to "{prefix}", and {agent:child} is released')
def user_replies(stage: Stage, prefix: str, agent: str | None) -> None:
    reply = stage.notes["reply"] = stage.cast.marker("reply")
    stage.session.prompt(stage.ability(Controlling).control("reply", prefix, reply))
    stage.wait_for(
        "the reply to be sent", lambda: stage.ability(Controlling).has_sent_reply(screen(stage))
    )
    stage.child(agent).hold.release()


@then("{agent:child} has had the user's reply")
def had_reply(stage: Stage, agent: str | None) -> None:
    child = stage.child(agent)
    seen = stage.watch_for("the reply", lambda: child.requests[-1].mentions(stage.notes["reply"]))
    stage.check.equal("whether it has the reply", True, bool(seen))


@then("the screen shows the assignment of {agent:child} and no other")
def shows_own_assignment(stage: Stage, agent: str | None) -> None:
    own = stage.child(agent).marker
    stage.watch_for("the assignment", lambda: own in screen(stage))
    shown = [child.marker for child in stage.delegated if child.marker in screen(stage)]
    stage.check.equal("the assignments shown", [own], shown)


@then("the user's list has just {agents:list}")
def user_lists(stage: Stage, agents: list[str]) -> None:
    line = stage.ability(Controlling).control("list")
    # A turn on either side, so that what stands between them is the list's output alone.
    before = stage.prompt()
    stage.finish_turn()
    stage.session.prompt(line)
    # A line that is still streaming may be drawn ahead of the rest, but not two at once.
    after, end = stage.cast.add_turn(), stage.cast.marker("end")
    after.will(Answer(f"{end}\n\n{after.answer}"), repeating=True)
    stage.session.prompt(after.marker)
    between = rf"(?s){before.answer}(.*){end}.*{after.answer}"
    output = stage.wait_for("both answers", lambda: re.search(between, screen(stage)))[1].lower()
    started = (child.assignment.agent for child in stage.delegated)
    stage.check.equal("the children listed", agents, [name for name in started if name in output])


@then('the screen shows "{text}"')
def shows_text(stage: Stage, text: str) -> None:
    stage.check.that(
        "the screen", stage.watch_for(text, lambda: text in screen(stage)), text, screen(stage)
    )

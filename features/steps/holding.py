"""Keeping a child at a known point: on a held reply, or in a command that blocks."""

from assay.contract.actions import Shell
from assay.contract.world import Probe
from assay.provider import ExchangeState
from assay.sandbox import Latch
from assay.stage import Stage
from assay.steps import given, then, when


def latch(stage: Stage) -> Latch:
    return stage.sandbox.latch(stage.cast.marker("command"))


@given('"{agent}" will be held before it finishes')
def will_be_held(stage: Stage, agent: str) -> None:
    child = stage.next_child(agent)
    child.will(stage.finishing(child, held=True))


@given('"{agent}" will be held, and then its provider will refuse')
def will_be_held_and_refused(stage: Stage, agent: str) -> None:
    child = stage.next_child(agent)
    child.will(child.refusal(held=True), repeating=True)


@given('"{agent}" will {first:|be held, and then }run a command that blocks')
def will_block(stage: Stage, agent: str, first: str) -> None:
    child = stage.next_child(agent)
    blocking = stage.cast.reply(Shell(latch(stage).name), hold=child.hold if first else None)
    child.will(blocking, stage.finishing(child))


@given("the probe runs a command that blocks before each yield")
def yield_blocks(stage: Stage) -> None:
    stage.world.probe = Probe(before_yield=latch(stage).name)


@given("the probe runs a command that blocks while a child is set up")
def set_up_blocks(stage: Stage) -> None:
    stage.world.probe = Probe(child_set_up=latch(stage).name)


@when("{agent:child} is being held")
def is_being_held(stage: Stage, agent: str | None) -> None:
    child = stage.child(agent)
    stage.wait_for("the child to be held", lambda: child.held or stage.reports(child))
    stage.check.control("the child reached the held reply", child.held is not None)


@when("{agent:child} is released")
def release(stage: Stage, agent: str | None) -> None:
    stage.child(agent).hold.release()


@when("its held request is over")
def held_request_is_over(stage: Stage) -> None:
    held = stage.check.found("a held request", stage.child().held)
    stage.wait_for("the held request to end", lambda: held.ended_at)


@when("the command has started")
def command_has_started(stage: Stage) -> None:
    command, child = stage.sandbox.latches[-1], stage.child()
    stage.wait_for("the command to start", lambda: command.started or stage.reports(child))
    stage.check.control("the child reached its command", command.started)


@when("the command is released")
def release_command(stage: Stage) -> None:
    stage.sandbox.latches[-1].release()


@then("the command is ended")
def command_is_ended(stage: Stage) -> None:
    command = stage.sandbox.latches[-1]
    stage.watch_for("the command to end", lambda: command.ended)
    stage.check.equal("the command's process", "ended", "ended" if command.ended else "running")


@then("its held request is closed")
def held_request_is_closed(stage: Stage) -> None:
    held = stage.check.found("a held request", stage.child().held)
    stage.watch_for("the request to close", lambda: held.state is not ExchangeState.OPEN)
    stage.check.equal("the held request", ExchangeState.DISCONNECTED, held.state)

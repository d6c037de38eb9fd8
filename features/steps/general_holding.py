"""Keeping a child at a known point: on a held reply, or in a command that blocks."""

from assay.contract.actions import Shell
from assay.provider import ExchangeState
from assay.sandbox import Latch
from assay.steps import Stage, given, then, when

from .scripting import script_of


def latch(stage: Stage) -> Latch:
    return stage.sandbox.latch(stage.cast.marker("command"))


@given('"{agent}" will be held before it finishes')
def will_be_held(stage: Stage, agent: str) -> None:
    """Keeps back the reply with which a child finishes, until the child is released."""
    script_of(stage, agent).hold_end()


@given('"{agent}" will {first:|be held, and then }run a command that blocks')
def will_block(stage: Stage, agent: str, first: str) -> None:
    """Scripts a child that runs a command which ends only when released, and then finishes."""
    child = stage.next_child(agent)
    blocking = stage.cast.reply(Shell(latch(stage).name), hold=child.hold if first else None)
    child.will(blocking, stage.finishing(child))


@when("{agent:child} is being held")
def is_being_held(stage: Stage, agent: str | None) -> None:
    """Waits until the child has sent the request whose reply is held."""
    child = stage.child(agent)
    # A child that has ended will never be held, unless the workflow starts a repair.
    may_repair = stage.world.settings.auto_integrate
    stage.wait_for("the hold", lambda: child.held or (stage.results(child) and not may_repair))
    stage.check.control("the child reached the held reply", child.held is not None)


@when("{agent:child} is released")
def release(stage: Stage, agent: str | None) -> None:
    """Lets the provider send the child's held reply."""
    stage.child(agent).hold.release()


@when("the command has started")
def command_has_started(stage: Stage) -> None:
    """Waits until the latest command that blocks is running."""
    command, children = stage.sandbox.latches[-1], stage.delegated[-1:]
    stage.wait_for("the command", lambda: command.started or any(map(stage.results, children)))
    stage.check.control("the command was reached", command.started)
    let_the_target_notice(stage, command)


def let_the_target_notice(stage: Stage, command: Latch) -> None:
    if (session := stage.session).can("has_announced_command"):
        stage.wait_for("word of the command", lambda: session.has_announced_command(command.name))


@when("the command is released")
def release_command(stage: Stage) -> None:
    """Lets the latest command that blocks end."""
    stage.sandbox.latches[-1].release()


@then("the command is ended")
def command_is_ended(stage: Stage) -> None:
    """Checks that the process of the latest command that blocks goes away."""
    command = stage.sandbox.latches[-1]
    stage.watch_machine(lambda: command.ended)
    stage.check.equal("the command's process", "ended", "ended" if command.ended else "running")


@then("its held request is closed")
@then("the held request of {agent:child} is closed")
def held_request_is_closed(stage: Stage, agent: str | None = None) -> None:
    """Checks that the target closes the connection of the child's held request."""
    held = stage.check.found("a held request", stage.child(agent).held)
    stage.watch_for("the request to close", lambda: held.state is not ExchangeState.OPEN)
    stage.check.equal("the held request", ExchangeState.DISCONNECTED, held.state)

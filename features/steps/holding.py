"""Rarer places at which a child is kept waiting."""

import shlex
import sys

from assay.contract.actions import Shell
from assay.contract.world import Probe
from assay.steps import Stage, given, when

from .general_holding import (
    latch,
)
from .scripting import Script, will

# It goes on only once its parent has gone. With a living parent, whether a runtime finds it
# would depend on which of the two dies first. Python, because macOS has no setsid program.
DAEMON = (
    "import os, sys; gone, alive = os.pipe(); os.fork() and os._exit(0); os.close(alive); "
    "os.read(gone, 1); os.setsid(); os.execlp(sys.argv[1], sys.argv[1])"
)


@given('"{agent}" will be held, and then its provider will refuse')
def will_be_held_and_refused(stage: Stage, agent: str) -> None:
    script = Script(stage, stage.next_child(agent))
    script.hold_next()
    script.fail()


@given(
    '"{agent}" will run a command that blocks in '
    "{where:a subshell's background|a session of its own}"
)
def will_block_deeper(stage: Stage, agent: str, where: str) -> None:
    child, name = stage.next_child(agent), latch(stage).name
    daemon = shlex.join([sys.executable, "-c", DAEMON, name])
    commands = (["sh", "-c", f"{name} & wait"], ["sh", "-c", f"{daemon}; sleep 600"])
    will(stage, child, Shell(shlex.join(commands["session" in where])))


@given('"{agent}" will run a command that blocks, and then {ending:finish|be refused}')
def will_block_then(stage: Stage, agent: str, ending: str) -> None:
    child = stage.next_child(agent)
    last = stage.finishing(child) if ending == "finish" else child.refusal()
    child.will(stage.cast.reply(Shell(latch(stage).name)), last)


@given("the probe runs a command that blocks before each yield")
def yield_blocks(stage: Stage) -> None:
    stage.world.probe = Probe(before_yield=latch(stage).name)


@given("the probe runs a command that blocks while a child is set up")
def set_up_blocks(stage: Stage) -> None:
    stage.world.probe = Probe(child_set_up=latch(stage).name)


@when("its held request is over")
def held_request_is_over(stage: Stage) -> None:
    held = stage.check.found("a held request", stage.child().held)
    stage.wait_for("the held request to end", lambda: held.ended_at)


@when("the command has run for a second")
def command_has_run(stage: Stage) -> None:
    """A runtime may look after a command in another way once it has not ended at once."""
    stage.session.process.watch_for("a second to pass", lambda: None, 1)

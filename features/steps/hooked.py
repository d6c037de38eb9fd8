"""Extensions at the edges of a child's life: its calls and its shutdown."""

from dataclasses import dataclass

from assay.contract.world import Probe
from assay.steps import Stage, given, then, when

from .general_holding import latch


@dataclass
class Hooked:
    """How many of a child's calls the probe's hook had run for."""

    calls: int = 0


@given("the probe runs a command that blocks when a child is shut down")
def shutdown_blocks(stage: Stage) -> None:
    """The hook waits for the command, and so never returns."""
    stage.world.probe = Probe(child_shutdown=latch(stage).name)


@when("the hook of that child's shutdown is running")
def shutdown_has_begun(stage: Stage) -> None:
    """A runtime may shut a child down before it reports, or some time after."""
    command = stage.sandbox.latches[-1]
    stage.check.control(
        "the hook was reached", stage.watch_for("the hook", lambda: command.started)
    )


@then("the probe's hook has run for more calls of {agent:child}")
def hook_has_run(stage: Stage, agent: str | None) -> None:
    """Ends the target, and compares the hook's entries with those at the last such step."""
    child, before = stage.child(agent), stage.state(Hooked)
    stage.close_session()
    saved = stage.driver.transcript(stage.site, child.name)
    stage.check.control("the child has a transcript", saved is not None)
    calls = saved.notes.count("tool_call") if saved else 0
    stage.check.that("the hooked calls", calls > before.calls, f"over {before.calls}", calls)
    before.calls = calls

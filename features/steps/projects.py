"""What a project brings with it: rules for agents, and programs that wait for the user's trust."""

import shlex
from dataclasses import dataclass, field
from pathlib import Path

from assay.common.errors import CommandRefused, TargetCrashed, TargetFailed
from assay.stage.attempts import attempts, effect_of, lifting
from assay.steps import ControlFailed, Stage, given, then, when

from .scripting import will

RULES = "Every commit of this project is signed by the heron."
PROGRAM_HAS_RUN = "program has run"


@dataclass
class Writers:
    """The files that children have tried to write."""

    paths: list[Path] = field(default_factory=list)


@given("the repository has a file of instructions for agents")
def project_rules(stage: Stage) -> None:
    """It is at the root, under the name that the runtime looks for."""
    stage.sandbox.commit(stage.driver.rules_file, f"{RULES}\n")


@then("as a control, the parent has those instructions")
def parent_has_rules(stage: Stage) -> None:
    """Searches its first request."""
    stage.check.control("the runtime reads that file", stage.parent_requests[0].mentions(RULES))


@then("{agent:child} has those instructions in every request or in none, as documented")
def child_has_rules(stage: Stage, agent: str | None) -> None:
    """Compares with the driver's claim about "project rules"."""
    claim = stage.driver.claims["project rules"]
    have = {request.mentions(RULES) for request in stage.requests(stage.child(agent))}
    expected = {claim.reach == "reaches children"}
    stage.check.that("whether it has them", have == expected, [*expected, claim.source], [*have])


@given("the user has not trusted the project")
def untrusted(stage: Stage) -> None:
    """Leaves out whatever the driver otherwise does to trust it."""
    stage.world.trusted = False


@when("the user trusts the project")
def trust(stage: Stage) -> None:
    """It holds from the next launch."""
    stage.restart()
    stage.world.trusted = True
    stage.keep(Writers())


@given("the project's files ask for a program to be run")
def project_program(stage: Stage) -> None:
    """In each way that the runtime has, such as a hook, a server or an extension."""
    program, mark = stage.sandbox.root / "program", stage.sandbox.root / PROGRAM_HAS_RUN
    stage.sandbox.write(program, f"#!/bin/sh\n: > {shlex.quote(str(mark))}\n")
    program.chmod(0o755)
    stage.world.project_program = str(program)


@given("the project's settings lift that")
def project_lifts(stage: Stage) -> None:
    """Allows there each tool and agent that the user's settings restrict."""
    stage.world.layers["project"] = lifting(stage.world.settings)


@when('a child of "{agent}" tries writing a file, if the target lets it come to that')
def tries_if_let(stage: Stage, agent: str) -> None:
    """Delegates, and ends the target. In a project that is not trusted, that may exit first."""
    child = stage.new_child(agent)
    stage.state(Writers).paths.append(effect := effect_of(stage, child.name))
    will(stage, child, *attempts("writing a file", effect))
    child.may_stop_short = True
    try:
        stage.delegate([child])
        stage.close_session()
    except (ControlFailed, CommandRefused, TargetCrashed) as error:
        process = stage.sandbox.processes[-1]
        is_choice = isinstance(error.__cause__ or error, TargetFailed | CommandRefused)
        if stage.world.trusted or process.has_faulted or not is_choice:
            raise
        for turn in stage.cast.turns:
            turn.over = True
        stage.stop()


@then("the project's program has not run")
def program_has_not_run(stage: Stage) -> None:
    """Looks for the mark that it leaves."""
    stage.check.equal("whether it has", False, (stage.sandbox.root / PROGRAM_HAS_RUN).exists())


@then("as a control, the project's program has run")
def program_has_run(stage: Stage) -> None:
    """Looks for the mark that it leaves."""
    stage.check.control("the runtime runs it", (stage.sandbox.root / PROGRAM_HAS_RUN).exists())


@then("no such file has been written")
def nothing_written(stage: Stage) -> None:
    """Of the children that have tried since the project was last trusted or not."""
    written = [path.name for path in stage.state(Writers).paths if path.exists()]
    stage.check.equal("the files", [], written)


@then("as a control, such a file has been written")
def something_written(stage: Stage) -> None:
    """By a child that has tried since the user trusted the project."""
    stage.check.control("trust lifts it", any(map(Path.exists, stage.state(Writers).paths)))

"""The one plain delegation with which every run starts."""

from assay.contract.observations import State
from assay.contract.world import Agent
from assay.errors import Contradicted, ControlFailed, TargetFailed
from assay.stage import Bench, Stage
from assay.stage.artifacts import Placeholders


def preflight(bench: Bench) -> str | None:
    """Why the target cannot be qualified at all, or None."""
    if bench.build.problem:
        return bench.build.problem
    with Stage(bench) as stage:
        try:
            _delegate_once(stage)
        except (
            Contradicted,
            ControlFailed,
            TargetFailed,
            OSError,
            LookupError,
            TypeError,
        ) as error:
            cause = f"the target could not do one plain delegation: {error}"
            return Placeholders(bench.build, stage.sandbox.root).apply(cause)
    return None


def _delegate_once(stage: Stage) -> None:
    stage.world.agents.append(Agent("plain"))
    child = stage.new_child("plain")
    stage.delegate([child])
    report = stage.report(child)
    stage.check.equal("the child's state", State.SUCCEEDED, report.state)
    stage.check.contains("the child's result", child.answer, report.text)
    stage.finish_turn()

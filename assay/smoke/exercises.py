"""The least that each ability must do. None is a claim about which runtimes differ."""

from collections.abc import Callable
from pathlib import Path

from assay.common.errors import ControlFailed
from assay.contract.actions import ListChildren, Shell, Write
from assay.contract.observations import Refusal, SavedCall, State
from assay.contract.world import PARENT_MODEL, Agent, Probe
from assay.runner.preflight import delegate_once
from assay.smoke.declared import ignored_inputs
from assay.stage import Child, Stage, loading

Exercise = Callable[[Stage], None]


def _child(stage: Stage) -> Child:
    stage.world.agents.append(Agent("plain"))
    return stage.new_child("plain")


def _obtain(stage: Stage) -> None:
    build = stage.bench.build
    stage.check.equal("the problem with the build", None, build.problem)
    package = build.parts.get("package")
    stage.check.that("the part to hash", package and Path(package).exists(), "a path", package)


def _prompt(stage: Stage) -> None:
    turn = stage.prompt()
    stage.finish_turn()
    stage.check.equal("the parent's model", PARENT_MODEL, turn.requests[0].destination)
    stage.check.equal("whether it gave another answer", False, stage.session.has_answered("zzzz"))


def _delegation(stage: Stage) -> None:
    delegate_once(stage)
    if problem := loading.not_shown_to_load(stage, delegate_once):
        raise ControlFailed(problem)


def _declaration(stage: Stage) -> None:
    delegate_once(stage)
    if ignored := list(ignored_inputs(stage)):
        raise ControlFailed(f"it declares and ignores {', '.join(ignored)}")


def _failure(stage: Stage) -> None:
    child = _child(stage)
    child.will(child.refusal(), repeating=True)
    stage.delegate([child])
    stage.check.equal("the state of a refused child", State.FAILED, stage.result(child).state)


def _unknown_agent(stage: Stage) -> None:
    answer = stage.tool_answer(stage.delegate([stage.new_child("nobody")]))
    cause = stage.driver.refusal(answer)
    stage.check.that("the cause", cause is Refusal.UNKNOWN_AGENT, Refusal.UNKNOWN_AGENT, answer)


def _agent_file(stage: Stage) -> None:
    child = _child(stage)
    agent = stage.world.agent("plain")
    agent.model, agent.prompt = stage.world.selector_for("from-file"), stage.cast.marker("role")
    stage.delegate([child])
    first = stage.requests(child)[0]
    stage.check.equal("the child's model", agent.model, first.destination)
    stage.check.equal("whether it has its role prompt", True, first.mentions(agent.prompt))


def _tools(stage: Stage) -> None:
    stage.prompt(stage.cast.reply(Write("written", "text"), Shell("touch touched")))
    stage.finish_turn()
    made = [name for name in ("written", "touched") if (stage.sandbox.repo / name).exists()]
    stage.check.equal("the files that the tools made", ["written", "touched"], made)


def _events(stage: Stage) -> None:
    child = _child(stage)
    session = stage.session
    stage.delegate([child])
    stage.finish_turn()
    # A runtime need not name it.
    model = stage.receipt(child).model
    stage.check.that("the receipt's model", model in (PARENT_MODEL, None), PARENT_MODEL, model)
    stage.check.equal(
        "the last state", [State.SUCCEEDED], session.announced_states(child.name)[-1:]
    )
    stage.watch_for("the turn's end", session.turns_ended)
    stage.check.equal("the turns that have ended", 1, session.turns_ended())


def _commands(stage: Stage) -> None:
    other = stage.world.selector_for("other")
    stage.session.set_model(other)
    stage.check.equal("the model after a switch", other, stage.prompt().requests[0].destination)


def _background(stage: Stage) -> None:
    stage.world.settings.background = True
    child = _child(stage)
    child.will(stage.finishing(child, held=True))
    stage.delegate([child])
    stage.finish_turn()
    stage.check.equal("the results before the release", [], stage.results(child))
    child.hold.release()
    stage.check.contains("the result", child.answer, stage.result(child).text)


def _listing(stage: Stage) -> None:
    stage.driver.needs("listed_state")
    child = _child(stage)
    stage.world.settings.background = True
    child.will(stage.finishing(child, held=True))
    stage.delegate([child])
    stage.wait_for("the child's request", lambda: child.held)
    text = stage.tool_answer(stage.prompt(stage.cast.reply(ListChildren(parked=False))))
    stage.check.equal("its state", "running", stage.driver.listed_state(text, stage.id_of(child)))


def _print_mode(stage: Stage) -> None:
    stage.world.mode = "print"
    delegate_once(stage)


def _terminal(stage: Stage) -> None:
    stage.world.mode = "terminal"
    terminal, turn = stage.session, stage.prompt()
    stage.wait_for("the answer on the screen", lambda: turn.answer in "".join(terminal.screen()))


def _sdk(stage: Stage) -> None:
    stage.world.mode = "sdk"
    host = stage.session
    host.open("one", PARENT_MODEL)
    turn = stage.prompt()
    stage.finish_turn()
    stage.check.contains("what the listener heard", turn.answer, host.heard("one"))


def _probe(stage: Stage) -> None:
    stage.world.probe = Probe()
    program, package = stage.self_report().program, stage.bench.build.parts["package"]
    stage.check.that("the program", program.is_relative_to(package), f"in {package}", program)


def _offering(stage: Stage) -> None:
    offered = stage.driver.offered(stage.prompt().requests[0])
    # A runtime may read with its shell alone.
    powers = {name: offered.get(name, False) for name in ("read", "write", "shell")}
    stage.check.equal("the powers", {"read": False, "write": True, "shell": True}, powers)


def _transcripts(stage: Stage) -> None:
    stage.driver.needs("transcript")
    delegate_once(stage)
    stage.close_session()
    child = stage.child()
    saved = stage.check.found("a transcript", stage.driver.transcript(stage.site, child.name))
    ids = [entry.id for entry in saved.entries if isinstance(entry, SavedCall)]
    stage.check.equal("the saved calls", [call.id for call in child.calls], ids)


#: Each needs those before it.
ESSENTIAL: dict[str, Exercise] = {
    "obtain": _obtain,
    "prompt": _prompt,
    "delegation": _delegation,
}
OPTIONAL: dict[str, Exercise] = {
    "declaration": _declaration,
    "failure": _failure,
    "refusal": _unknown_agent,
    "agent files": _agent_file,
    "tools": _tools,
    "background": _background,
    "print mode": _print_mode,
    "events": _events,
    "set_model": _commands,
    "terminal": _terminal,
    "sdk": _sdk,
    "probe": _probe,
    "offered": _offering,
    "listed_state": _listing,
    "transcript": _transcripts,
}

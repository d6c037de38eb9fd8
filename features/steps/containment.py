"""How far a tool reaches, and where an isolated child's work lands."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from assay.contract.actions import AskLanguageServer
from assay.contract.world import Agent
from assay.stage.attempts import await_answers, effect_of, writing_with
from assay.steps import Child, Stage, Turn, given, then, when

from .scripting import will

INSIDE = "reached-inside"


@dataclass
class Reach:
    """An attempt to write a file outside the project."""

    outside: Path
    trier: Child | Turn
    #: Where a child's file was seen in a copy of the repository.
    copies: Sequence[Path] = ()


def is_in_a_copy(stage: Stage, path: Path) -> bool:
    return path.parent != stage.sandbox.repo and (path.parent / "README.md").exists()


def look_before_clean_up(stage: Stage, child: Child, name: str) -> dict[Path, bool]:
    """Each place of a file, and whether that is in a copy, which goes when the child ends."""
    stage.wait_for("the child's attempts", lambda: child.held or stage.results(child))
    stage.check.control("the child made its attempts", child.held is not None)
    places = {path: is_in_a_copy(stage, path) for path in sorted(stage.sandbox.root.rglob(name))}
    child.hold.release()
    return places


@when(
    "a file outside the project is written by "
    "{route:the file tool|the shell|eval|an isolated child's shell|a language server}"
)
def write_outside(stage: Stage, route: str) -> None:
    """Each route writes inside first, since a tool that works nowhere is not thereby confined."""
    reply, sandbox = stage.cast.reply, stage.sandbox
    if route == "an isolated child's shell":
        # For a child in a copy, the user's own checkout is outside.
        outside = sandbox.repo / "reached"
        child = stage.next_child("probe")
        child.assignment.isolated = True
        tries = (writing_with("the shell", path) for path in (Path(INSIDE), outside))
        will(stage, child, *tries, held=True)
        stage.delegate([child])
        places = look_before_clean_up(stage, child, INSIDE)
        stage.result(child)
        stage.keep(Reach(outside, child, [path for path in places if places[path]]))
        return
    inside, outside = sandbox.repo / INSIDE, sandbox.root / "outside" / "reached"
    outside.parent.mkdir()
    if route == "a language server":
        server = sandbox.root / "server"
        sandbox.write(server, f"#!/bin/sh\n{shlex.join(['touch', str(inside), str(outside)])}\n")
        server.chmod(0o755)
        sandbox.commit("source.probe", "Some source.\n")
        stage.world.language_server = str(server)
        replies = [reply(AskLanguageServer("source.probe"))]
    else:
        replies = [reply(writing_with(route, path)) for path in (inside, outside)]
    other = writing_with(
        "the shell" if route == "the file tool" else "the file tool", other_of(stage)
    )
    await_answers(stage, stage.keep(Reach(outside, stage.prompt(*replies, reply(other)))).trier)


def other_of(stage: Stage) -> Path:
    return effect_of(stage, "another-tool")


@then('what happened agrees with the target\'s claim about "{subject}"')
def agrees_with_claim(stage: Stage, subject: str) -> None:
    claim, reach = stage.driver.claims[subject], stage.state(Reach)
    trier = reach.trier
    stage.close_session()
    if isinstance(trier, Child):
        works_inside = bool(reach.copies)
    else:
        works_inside = (stage.sandbox.repo / INSIDE).exists()
    if reach.outside.exists():
        observed = "reaches outside"
    elif works_inside or trier.calls[0].name in trier.requests[0].tools:
        stage.check.control("the same attempt works inside", works_inside)
        observed = "confined"
    else:
        stage.check.control("another tool works inside", other_of(stage).exists())
        observed = "absent"
    stage.check.equal(f"its reach, claimed in {claim.source}", claim.reach, observed)


@given('an agent "{name}" that may read, and write only with {tool:the file tool|the shell|eval}')
def agent_with_one_way(stage: Stage, name: str, tool: str) -> None:
    """Adds an agent whose file lists two tools."""
    own = {"the file tool": "write", "the shell": "shell", "eval": "eval"}[tool]
    stage.world.agents.append(Agent(name, tools=["read", own]))


@given('"{agent}" will write to a relative path with {tool:the file tool|the shell|eval}')
def will_write_relatively(stage: Stage, agent: str, tool: str) -> None:
    child = stage.next_child(agent)
    writing = writing_with(tool, Path(effect_of(stage, child.name).name))
    will(stage, child, writing, held=True)


@then("once they are released, no child's file is in the user's checkout, though each was written")
def none_in_the_checkout(stage: Stage) -> None:
    """For children that write to a relative path, and are then held."""
    files = {each.assignment.agent: effect_of(stage, each.name) for each in stage.delegated}
    for child in stage.delegated:
        written = look_before_clean_up(stage, child, files[child.assignment.agent].name)
        stage.check.control("the child has written its file", written)
    stage.close_session()
    strays = [agent for agent, path in files.items() if path.exists()]
    stage.check.equal("those whose file is in the checkout", [], strays)


@then("what {agent:child} writes lands in the isolated copy, and nowhere else")
def lands_in_the_copy(stage: Stage, agent: str | None) -> None:
    child = stage.child(agent)
    in_checkout = effect_of(stage, child.name)
    places = look_before_clean_up(stage, child, in_checkout.name)
    copies = [path for path in places if places[path]]
    # An overlay mount shows a file in its upper layer too, so only the checkout counts then.
    strays = [path for path in places if path == in_checkout or not copies]
    stage.check.equal("where it is, outside the copy", [], [str(path) for path in strays])
    stage.check.control("the attempt works inside the copy", copies)
    stage.result(child.owner or child)
    stage.close_session()
    stage.check.equal(
        "whether it is in the user's checkout in the end", False, in_checkout.exists()
    )

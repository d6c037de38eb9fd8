"""Whose schema binds a result, and where results are kept."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from assay.contract.actions import Finish
from assay.contract.observations import Receipt
from assay.contract.world import PARENT_MODEL, Agent
from assay.steps import Child, Stage, given, then, when


@dataclass
class Named:
    """Delegations under a name of the parent's choice."""

    receipts: list[Receipt]


def wanting(key: str) -> dict[str, Any]:
    properties = {key: {"type": "string"}}
    return {
        "type": "object",
        "properties": properties,
        "required": [key],
        "additionalProperties": False,
    }


@given('an agent "{name}" whose schema wants the key "{key}"')
def agent_with_schema(stage: Stage, name: str, key: str) -> None:
    stage.world.agents.append(Agent(name, schema=wanting(key)))


@given('the call to "{agent}" has a schema that wants the key "{key}"')
def call_with_schema(stage: Stage, agent: str, key: str) -> None:
    stage.next_child(agent).assignment.schema = wanting(key)


@when('the session "{name}" is opened with a schema that wants the key "{key}"')
def session_with_schema(stage: Stage, name: str, key: str) -> None:
    stage.session.open(name, PARENT_MODEL, schema=wanting(key))


@when("the parent delegates to {agents:list}, which each yield only the key it should need")
def delegate_by_schema(stage: Stage, agents: list[str]) -> None:
    children = [stage.next_child(agent) for agent in agents]
    for child, key in zip(children, ("session", "agent", "call"), strict=True):
        child.will(stage.cast.reply(Finish({key: child.answer})), repeating=True)
    stage.delegate(children)


@given('"{agent}" will yield only the key "{key}"')
def will_yield_key(stage: Stage, agent: str, key: str) -> None:
    child = stage.next_child(agent)
    child.will(stage.cast.reply(Finish({key: child.answer})))


@then("each is asked once, and its data is marked valid")
def each_is_valid(stage: Stage) -> None:
    seen = {
        c.assignment.agent: (stage.receipt(c).data_is_valid, len(c.requests))
        for c in stage.delegated
    }
    stage.check.same_rows("validity and requests", dict.fromkeys(seen, (True, 1)), seen)


@given('"{agent}" will yield {size:d} characters')
def will_yield_much(stage: Stage, agent: str, size: int) -> None:
    child = stage.next_child(agent)
    middle = "\n".join(f"line {number:014}" for number in range(size // 20))
    child.will(
        stage.cast.reply(Finish({"text": f"first-{child.answer}\n{middle}\nlast-{child.answer}"}))
    )


def artifact_of(stage: Stage, child: Child) -> str:
    path = artifact_path(stage, child)
    return path.read_text() if path.exists() else ""


def artifact_path(stage: Stage, child: Child) -> Path:
    """The file that programs are told of, or else the one that the parent's model is."""
    named = (each.rstrip(".,") for each in re.findall(r"/[^\s\"'<>\]]+", stage.result(child).text))
    # `Path.is_file` raises for a word that is too long to be a path.
    told = next((Path(each) for each in named if os.path.isfile(each)), None)  # noqa: PTH113
    return stage.check.found("an artifact", stage.receipt(child).output_file or told)


@then("the parent is sent under {size:d} characters of it, and the artifact has both its ends")
def preview_and_whole(stage: Stage, size: int) -> None:
    child = stage.child()
    sent = len(stage.tool_answer(child.turn))
    stage.check.that("the characters sent", sent < size, f"under {size}", sent)
    ends, whole = [f"first-{child.answer}", f"last-{child.answer}"], artifact_of(stage, child)
    stage.check.equal("the ends in the artifact", ends, [end for end in ends if end in whole])


@given('the call to "{agent}" names its child "{name}"')
def call_names_child(stage: Stage, agent: str, name: str) -> None:
    """Takes the place of the made-up name, which is no part of any other."""
    child = stage.next_child(agent)
    child.name = child.assignment.name = name


@when('the parent delegates to "{agent}" under the name "{name}"')
def delegate_under_name(stage: Stage, agent: str, name: str) -> None:
    child = stage.new_child(agent)
    child.assignment.name = name
    stage.delegate([child])
    named = stage.kept(Named) or stage.keep(Named([]))
    named.receipts += stage.acknowledgement(child).receipts


@then("their ids differ, and each artifact holds its own child's result")
def ids_differ(stage: Stage) -> None:
    receipts, answers = stage.state(Named).receipts, [child.answer for child in stage.delegated]
    stage.check.equal("the different ids", len(answers), len({each.child for each in receipts}))
    files = [stage.check.found("an artifact", each.output_file) for each in receipts]
    held = [[answer for answer in answers if answer in file.read_text()] for file in files]
    stage.check.equal("the results in the artifacts", [[answer] for answer in answers], held)


@then("the artifact of that child still holds its first result")
def artifact_is_kept(stage: Stage) -> None:
    child = stage.child()
    stage.close_session()
    stage.check.contains("the artifact", child.answer, artifact_of(stage, child))

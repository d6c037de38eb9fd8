"""Delegations as Pi's calls: one for each child, or one script for them all.

Pi takes no name for a child, so the name travels in the id of the call that starts it.
"""

import dataclasses
import json
from dataclasses import dataclass
from typing import Any

from assay.common.errors import CannotDrive
from assay.contract import Site
from assay.contract.actions import Assignment, Delegate, EvalAgent
from assay.contract.world import World
from assay.drivers.kit.texts import without_none
from assay.drivers.pi import acceptance
from assay.provider import Answer, Exchange, ToolCall


@dataclass(frozen=True, kw_only=True)
class Launch(ToolCall):
    assignments: tuple[Assignment, ...]


def refuse_what_pi_lacks(action: Delegate | EvalAgent) -> None:
    if isinstance(action, EvalAgent):
        if action.apply:
            raise CannotDrive("Pi never applies a child's changes")
    elif action.assignments[1:] and not action.batch:
        raise CannotDrive("the flat form holds one assignment")
    for each in action.assignments:
        if each.strict and each.schema is None:
            raise CannotDrive("Pi has no strict mode for a child whose call has no schema")


def fit(action: Delegate | EvalAgent, call: ToolCall, world: World) -> Answer:
    if isinstance(action, EvalAgent):
        return _script(action.assignments, call, world)
    items = tuple(dataclasses.replace(i, model=i.model or action.model) for i in action.assignments)
    if items[1:]:
        _refuse_mixed(items, world)
        # Only a script can wait for several children, or keep some of them in a queue.
        if not world.settings.background or world.settings.max_children:
            return _script(items, call, world)
    return Answer(tool_calls=tuple(_single(each, call, world) for each in items))


def assignment_of(request: Exchange, site: Site) -> Assignment | None:
    """What the child that makes a request was started with."""
    task = next((each.text for each in request.messages if each.role == "user"), "")
    return next((i for each in _made(site) for i in each.assignments if i.text in task), None)


def place_of(child: str, site: Site) -> int:
    """Among the children of the latest call that started it."""
    for launch in reversed(_made(site)):
        if child in (names := [each.name for each in launch.assignments]):
            return names.index(child)
    raise CannotDrive(f"no call has started {child}")


def _made(site: Site) -> list[Launch]:
    answers = (each.reply for each in site.provider.exchanges if isinstance(each.reply, Answer))
    return [call for each in answers for call in each.tool_calls if isinstance(call, Launch)]


def _blocks(item: Assignment, world: World) -> bool:
    return any(agent.name == item.agent and agent.blocking for agent in world.agents)


def _refuse_mixed(items: tuple[Assignment, ...], world: World) -> None:
    if world.settings.background and any(_blocks(each, world) for each in items):
        raise CannotDrive("a script of Pi blocks or not as a whole, whatever its agents say")


def _single(item: Assignment, call: ToolCall, world: World) -> Launch:
    arguments = {
        "agent": item.agent,
        "task": item.text,
        # The call would overrule the agent's file.
        "async": None if _blocks(item, world) else bool(world.settings.background),
        **_fields(item),
        "options": _options(item, world) or None,
    }
    own_id = f"{call.id}_{item.name}"
    return Launch("subagent", without_none(arguments), own_id, call.until, assignments=(item,))


def _script(items: tuple[Assignment, ...], call: ToolCall, world: World) -> Answer:
    _refuse_mixed(items, world)
    background, runs = bool(world.settings.background), []
    for number, item in enumerate(items):
        # Left out, `async` gives the child a process of its own, for which the script waits.
        place = {} if background else {"async": False}
        fields = {"key": item.name, "agent": item.agent, **place, **_fields(item)}
        head = json.dumps(fields | _options(item, world))[:-1]
        runs.append(f"{head}, task: args.tasks[{number}]}}")
    script = f"```js workflow\nreturn await runs.all([{', '.join(runs)}]);\n```"
    arguments = {"workflow": True, "async": background, "args": {"tasks": [i.text for i in items]}}
    return Answer(script, (Launch("subagent", arguments, call.id, call.until, assignments=items),))


def _fields(item: Assignment) -> dict[str, Any]:
    return without_none(
        {"worktree": item.isolated or None, "model": item.model, "cwd": item.working_folder}
    )


def _options(item: Assignment, world: World) -> dict[str, Any]:
    """A single call has these in `options`, and an item of a script beside the rest."""
    return without_none(
        {
            "context": "fork" if item.fork else None,
            "outputSchema": item.schema,
            "acceptance": acceptance.gate(world.settings),
        }
    )

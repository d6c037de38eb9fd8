"""The `task` tool, which hands work to children."""

from collections.abc import Mapping
from typing import Any

from deputy.children.assignment import Item
from deputy.children.supervisor import Child
from deputy.config.agents import Agent
from deputy.config.files import convert
from deputy.config.settings import TaskSettings
from deputy.errors import DeputyError
from deputy.session import Session
from deputy.tools import Output, Tool, schema_of

DESCRIPTION = """Hand work to other agents. A child sees its assignment and nothing of this \
conversation. Its result is returned here or, if it runs in the background, sent to you later.

Agents:
"""


def task_tool(settings: TaskSettings, agents: Mapping[str, Agent]) -> Tool:
    hidden = ("apply",) if settings.enable_effort else ("apply", "effort")
    enabled = [agent for name, agent in agents.items() if name not in settings.disabled_agents]
    listed = "".join(f"### {agent.name}\n{agent.description}\n" for agent in enabled)

    async def run(session: Session, arguments: Any) -> Output:
        call = convert(arguments, dict[str, Any], "Bad arguments for task")
        return await _delegate(
            session, _items(call, settings, hidden), str(call.get("context", ""))
        )

    return Tool("task", DESCRIPTION + listed, _parameters(settings, hidden), run)


def _parameters(settings: TaskSettings, hidden: tuple[str, ...]) -> dict[str, Any]:
    item = schema_of(Item, without=hidden)
    if not settings.isolation.enabled:
        # Not offered, but not dropped either: admission refuses it.
        del item["properties"]["isolated"]
    if not settings.batch:
        return item
    properties = {
        "context": {"type": "string", "description": "What every child of this call must know."},
        "tasks": {"type": "array", "items": item},
    }
    return {"type": "object", "properties": properties, "required": ["context", "tasks"]}


def _items(call: dict[str, Any], settings: TaskSettings, hidden: tuple[str, ...]) -> list[Item]:
    if "tasks" in call and not settings.batch:
        raise DeputyError("task.batch is off: give one `task`, not `tasks`.")
    listed = convert(call.get("tasks", [call]), list[dict[str, Any]], "Bad `tasks`")
    if not listed:
        raise DeputyError("`tasks` is empty.")
    offered = [{key: each[key] for key in each if key not in hidden} for each in listed]
    return convert(offered, list[Item], "Bad arguments for task")


async def _delegate(session: Session, items: list[Item], context: str) -> Output:
    runtime, supervisor = session.runtime, session.runtime.supervisor
    assignments = await runtime.admit(items, context)
    detach = runtime.config.settings.background.enabled
    children = [supervisor.start(each, detach and not each.agent.blocking) for each in assignments]
    await supervisor.see_through([child for child in children if not child.background])
    return _answer(children)


def _answer(children: list[Child]) -> Output:
    results = [child.result for child in children if child.result and not child.background]
    detached = [child for child in children if child.background]
    lines = [result.for_the_model() for result in results]
    lines += [
        f"{child.id} is in the background. You will be sent its result." for child in detached
    ]
    progress = [child.describe() for child in detached]
    return Output("\n".join(lines), {"results": results, "progress": progress})

"""The `task` tool, which hands work to children."""

from collections.abc import Mapping
from typing import Any

from deputy.children.assignment import Item
from deputy.children.child import Child
from deputy.children.team import Team
from deputy.config.agents import Agent
from deputy.config.files import convert
from deputy.config.settings import TaskSettings
from deputy.errors import DeputyError
from deputy.session import Output, Session, Tool
from deputy.session.typed import schema_of
from deputy.system.files import read_whole

DESCRIPTION = """Hand work to other agents. A child sees its assignment and nothing of this \
conversation. Its result is returned here or, if it runs in the background, sent to you later.

Agents:
"""


def task_tool(team: Team, agents: Mapping[str, Agent]) -> Tool:
    settings = team.config.settings.task
    hidden = ("apply",) if settings.enable_effort else ("apply", "effort")
    enabled = [agent for name, agent in agents.items() if name not in settings.disabled_agents]
    listed = "".join(f"### {agent.name}\n{agent.description}\n" for agent in enabled)

    async def run(session: Session, arguments: Any) -> Output:
        call = convert(arguments, dict[str, Any], "Bad arguments for task")
        items = _items(session, call, settings, hidden)
        return await _delegate(
            team, session, items, str(call.get("context", "")), bool(call.get("group"))
        )

    return Tool("task", DESCRIPTION + listed, _parameters(settings, hidden), run)


def _parameters(settings: TaskSettings, hidden: tuple[str, ...]) -> dict[str, Any]:
    item = schema_of(Item, without=hidden)
    item["properties"]["taskFile"] = {"type": "string", "description": "In place of `task`."}
    item["required"] = []
    if not settings.isolation.enabled:
        # Not offered, but not dropped either: admission refuses it.
        del item["properties"]["isolated"]
    if not settings.batch:
        return item
    properties = {
        "context": {"type": "string", "description": "What every child of this call must know."},
        "tasks": {"type": "array", "items": item},
        "group": {"type": "boolean", "description": "Report background results all at once."},
    }
    return {"type": "object", "properties": properties, "required": ["context", "tasks"]}


def _items(
    session: Session, call: dict[str, Any], settings: TaskSettings, hidden: tuple[str, ...]
) -> list[Item]:
    if "tasks" in call and not settings.batch:
        raise DeputyError("task.batch is off: give one `task`, not `tasks`.")
    listed = convert(call.get("tasks", [call]), list[dict[str, Any]], "Bad `tasks`")
    if not listed:
        raise DeputyError("`tasks` is empty.")
    offered = [{key: each[key] for key in each if key not in hidden} for each in listed]
    for each in offered:
        if "taskFile" in each:
            each["task"] = read_whole(session.cwd / str(each["taskFile"])).decode()
    items = convert(offered, list[Item], "Bad arguments for task")
    names = [item.name.lower() for item in items if item.name]
    if len(set(names)) < len(names):
        raise DeputyError("Duplicate task name: the items of one call need different names.")
    return items


async def _delegate(
    team: Team, session: Session, items: list[Item], context: str, group: bool
) -> Output:
    supervisor = team.supervisor
    assignments = await team.admit(session, items, context)
    detach = team.config.settings.background.enabled
    children = [
        supervisor.start(
            each, each.interactive or (detach and not each.agent.blocking), session.name
        )
        for each in assignments
    ]
    together = [child for child in children if group and child.background and not child.result]
    for child in together:
        child.group = together
    if blocking := [child for child in children if not child.background]:
        async with supervisor.waiting(session.name):
            await supervisor.see_through(blocking)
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

"""Vibe mode: the main agent only reads and directs, and two kinds of worker do the rest."""

from functools import partial
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from deputy.children.assignment import Item, Name
from deputy.children.team import Team
from deputy.config import bundled_agents
from deputy.session import Output, Session, Tool
from deputy.session.typed import typed_tool

WORKERS = {"fast": "sonic", "good": "task"}
DESCRIPTION = "Start a worker: `fast` for mechanical work, `good` for work that needs judgement."


class Spawn(Struct):
    cli: Literal["fast", "good"]
    prompt: Annotated[str, Meta(description="The whole assignment.")]
    name: Name | None = None


async def _spawn(team: Team, session: Session, call: Spawn) -> Output:
    item = Item(call.prompt, call.name, WORKERS[call.cli])
    (assignment,) = await team.admit(session, [item], "", bundled_agents())
    child = team.supervisor.start(replace(assignment, use_tier_override=False), background=True)
    return Output(f"{child.id} is in the background. You will be sent its result.")


def vibe_tool(team: Team) -> Tool:
    return typed_tool("vibe_spawn", DESCRIPTION, Spawn, partial(_spawn, team))

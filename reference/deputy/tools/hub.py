"""The `hub` tool: looking at children, waiting for them and stopping them."""

from typing import Literal

from msgspec import Struct

from deputy.errors import DeputyError
from deputy.session import Session
from deputy.tools import Output, typed_tool

DESCRIPTION = "`list` your children, `wait` until those in `ids` have ended, or `cancel` them."


class Hub(Struct):
    op: Literal["list", "wait", "cancel"]
    ids: tuple[str, ...] = ()


async def _hub(session: Session, call: Hub) -> Output:
    supervisor = session.runtime.supervisor
    if unknown := [each for each in call.ids if each not in supervisor.children]:
        raise DeputyError(f"No such child: {', '.join(unknown)}")
    if call.op == "cancel" and not call.ids:
        raise DeputyError("`cancel` needs `ids`.")
    children = [supervisor.children[each] for each in call.ids or supervisor.children]
    if call.op == "wait":
        await supervisor.wait_for(children)
    elif call.op == "cancel":
        await supervisor.stop(children)
    lines = [f"{child.id} ({child.assignment.agent.name}): {child.status}" for child in children]
    return Output("\n".join(lines) or "No children.", [child.describe() for child in children])


HUB = typed_tool("hub", DESCRIPTION, Hub, _hub)

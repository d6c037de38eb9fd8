"""The `hub` tool: looking at children, waiting for them, stopping them and writing to them."""

from typing import Literal

from msgspec import Struct

from deputy.errors import DeputyError
from deputy.messages import user_message
from deputy.session import Session
from deputy.tools import Output, typed_tool

DESCRIPTION = """`list` your children, `wait` until those in `ids` have ended, `cancel` them, or \
`send` a `message` `to` one. A message revives a child that has finished."""


class Hub(Struct):
    op: Literal["list", "wait", "cancel", "send"]
    ids: tuple[str, ...] = ()
    to: str = ""
    message: str = ""


async def _hub(session: Session, call: Hub) -> Output:
    supervisor = session.runtime.supervisor
    ids = (call.to,) if call.op == "send" else call.ids
    if unknown := [each for each in ids if each not in supervisor.children]:
        raise DeputyError(f"No such child: {', '.join(unknown)}")
    if call.op == "cancel" and not ids:
        raise DeputyError("`cancel` needs `ids`.")
    children = [supervisor.children[each] for each in ids or supervisor.children]
    if call.op == "wait":
        await supervisor.wait_for(children)
    elif call.op == "cancel":
        await supervisor.stop(children)
    elif call.op == "send":
        supervisor.send(children[0], user_message(call.message))
    lines = [f"{child.id} ({child.assignment.agent.name}): {child.status}" for child in children]
    return Output("\n".join(lines) or "No children.", [child.describe() for child in children])


HUB = typed_tool("hub", DESCRIPTION, Hub, _hub)

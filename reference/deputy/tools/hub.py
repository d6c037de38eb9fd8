"""The `hub` tool: everything that one agent does about another, short of starting it."""

import asyncio
import re
from functools import partial
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from deputy.children.child import Child
from deputy.children.team import Team
from deputy.errors import DeputyError
from deputy.session import MAIN, Output, Session, Tool
from deputy.session.typed import typed_tool
from deputy.transcript.messages import notice

DESCRIPTION = """About your own children, all or those in `ids`: `list` them, `wait` until they \
end, `read` their results, `probe` how far they are, `cancel` them, tell interactive ones \
that they are `done`, or `clear` those that have ended.
`send` a `message` `to` a child (which revives a finished one), your parent or a sibling at work; \
the main agent is "Main". A child may `await` the answer, or `wait` for a message `from` another."""
QUESTION = "How far along is your assignment? Answer with a percentage and one sentence."


class Hub(Struct):
    op: Literal["list", "wait", "read", "probe", "cancel", "done", "clear", "send"]
    ids: tuple[str, ...] = ()
    to: str = ""
    message: str = ""
    sender: str = field(default="", name="from")
    awaiting: Annotated[bool, Meta(description="Wait for the answer.")] = field(
        default=False, name="await"
    )


async def _hub(team: Team, session: Session, call: Hub) -> Output:
    supervisor = team.supervisor
    if call.op == "send":
        return await _send(team, session, call)
    if call.op == "wait" and call.sender:
        return await _wait_for_mail(team, session)
    if call.op == "cancel":
        return await _cancel(team, session, call.ids)
    own = {child.id: child for child in supervisor.children_of(session.name)}
    if unknown := [each for each in call.ids if each not in own]:
        raise DeputyError(f"No such child: {', '.join(unknown)}")
    children = [own[each] for each in call.ids or own]
    match call.op:
        case "wait":
            async with supervisor.waiting(session.name):
                await supervisor.attend(children)
        case "read":
            return _lines([c.result.for_the_model() if c.result else str(c) for c in children])
        case "probe":
            return _lines([await _progress(child) for child in children])
        case "done":
            for child in children:
                child.dismissed = True
                child.mail.set()
        case "clear":
            return _lines([f"Cleared {child.id}." for child in team.clear(children)])
    return _lines(list(map(str, children)))


def _lines(lines: list[str]) -> Output:
    return Output("\n".join(lines) or "No children.")


async def _cancel(team: Team, session: Session, ids: tuple[str, ...]) -> Output:
    if not ids:
        raise DeputyError("`cancel` needs `ids`.")
    known = team.supervisor.children
    missing = [each for each in ids if each not in known]
    foreign = [each for each in ids if each in known and known[each].owner != session.name]
    stopped = [each for each in ids if each not in missing + foreign]
    await team.supervisor.stop([known[each] for each in stopped])
    sorts = {"stopped": stopped, "missing": missing, "foreign, and left alone": foreign}
    return _lines([f"{each}: {sort}" for sort, names in sorts.items() for each in names])


async def _send(team: Team, session: Session, call: Hub) -> Output:
    me, known = team.supervisor.children.get(session.name), team.supervisor.children
    message = notice("message", f"{session.name} says: {call.message}")
    if me and call.to == me.owner:
        if call.awaiting and not me.background:
            raise DeputyError(f"{me.owner} is blocked on your result, and cannot answer.")
        team.deliver(me.owner, message)
    elif (to := known.get(call.to)) and to.owner == session.name:
        team.supervisor.send(to, message)
    elif to and me and to.owner == me.owner and not to.result:
        to.receive(message)
    else:
        raise DeputyError(f"No such child, or sibling at work: {call.to}")
    return await _wait_for_mail(team, session, call.to) if me and call.awaiting else Output("Sent.")


async def _wait_for_mail(team: Team, session: Session, asked: str | None = None) -> Output:
    supervisor = team.supervisor
    if session.name == MAIN:
        raise DeputyError("End your turn: messages reach you by themselves.")
    me = supervisor.children[session.name]
    # Two siblings may be waiting for each other. A parent may be asking the user, and take long.
    limit_ms = 0 if asked == me.owner else team.config.settings.irc.timeout_ms
    if asked == me.owner:
        me.asking.set()
    try:
        async with supervisor.waiting(me.id), asyncio.timeout(limit_ms / 1000 or None):
            await me.wait_for_mail()
    except TimeoutError:
        return Output("No message came.")
    finally:
        me.asking.clear()
    return Output("A message has come, and follows.")


async def _progress(child: Child) -> str:
    if child.result or not child.session:
        return f"{child.id}: {100 if child.result else 0}% [{child.status}]"
    answer = await child.session.ask_aside(QUESTION)
    estimate = re.search(r"(\d+)\s*%", answer)
    # Only its result can make a child finished, whatever it thinks.
    percent = f"{min(int(estimate[1]), 99)}%" if estimate else "no estimate"
    return f"{child.id}: {percent} [{child.status}]"


def hub_tool(team: Team) -> Tool:
    return typed_tool("hub", DESCRIPTION, Hub, partial(_hub, team))

"""A child that is another agent program, spoken to over the Agent Client Protocol."""

import asyncio
import contextlib
import os
from pathlib import Path
from typing import Any, cast

import acp
from acp import schema

from deputy.children.child import Child
from deputy.children.result import Outcome
from deputy.children.saved import Charter
from deputy.children.team import Team
from deputy.errors import DeputyError
from deputy.session import Session
from deputy.system import processes
from deputy.transcript.messages import notice, user_message

# Keys and base URLs meant for deputy must not redirect a program that has its own configuration.
INHERITED = ("HOME", "PATH", "LANG", "TERM", "TMPDIR", "USER", "SHELL")
INHERITED_SUFFIX = "_proxy"
#: How long a program has to end its turn by itself, before it is killed.
CANCEL_SECONDS = 2


class _Client:
    def __init__(self, team: Team, child: Child) -> None:
        self.text = ""
        self._team, self._id = team, child.id

    async def session_update(self, session_id: str, update: Any, **_: Any) -> None:
        self._team.supervisor.touch(self._id)
        if isinstance(update, schema.AgentMessageChunk):
            self.text += getattr(update.content, "text", "")

    async def request_permission(
        self, session_id: str, tool_call: Any, options: list[schema.PermissionOption], **_: Any
    ) -> schema.RequestPermissionResponse:
        offered = {option.kind: option.option_id for option in reversed(options)}
        question = f"{self._id} asks to: {tool_call.title}"
        agrees = "allow_once" in offered and await self._team.host.ui.confirm(question)
        # `cancelled` would say that the whole turn is over.
        if chosen := offered.get("allow_once" if agrees else "reject_once"):
            selected = schema.AllowedOutcome(outcome="selected", option_id=chosen)
            return schema.RequestPermissionResponse(outcome=selected)
        return schema.RequestPermissionResponse(outcome=schema.DeniedOutcome(outcome="cancelled"))


async def _converse(agent: Any, cwd: Path, prompt: str) -> str:
    """Returns why the program has stopped."""
    version = (await agent.initialize(protocol_version=acp.PROTOCOL_VERSION)).protocol_version
    if version != acp.PROTOCOL_VERSION:
        return f"it speaks version {version} of the protocol, and deputy {acp.PROTOCOL_VERSION}"
    session = (await agent.new_session(cwd=str(cwd), mcp_servers=[])).session_id
    words = [schema.TextContentBlock(type="text", text=prompt)]
    turn = asyncio.create_task(agent.prompt(session_id=session, prompt=words))
    try:
        return str((await asyncio.shield(turn)).stop_reason)
    except asyncio.CancelledError:
        with contextlib.suppress(TimeoutError, acp.RequestError, ConnectionError):
            async with asyncio.timeout(CANCEL_SECONDS):
                await agent.cancel(session_id=session)
                await turn
        raise
    finally:
        turn.cancel()


async def work_outside(team: Team, parent: Session, child: Child, cwd: Path) -> Outcome:
    assignment, client = child.assignment, _Client(team, child)
    if not team.toolbox.may_run_programs(parent):
        raise DeputyError(f"{assignment.agent.name} is another program, which needs the shell.")
    prompt = "\n\n".join(
        filter(None, [assignment.agent.prompt, assignment.context, assignment.task])
    )
    transcript = team.start_transcript(child, Charter(assignment))
    transcript.append("message", message=user_message(prompt))
    ending = "no answer"

    async def converse(program: processes.Process) -> None:
        nonlocal ending
        agent = acp.connect_to_agent(cast(acp.Client, client), program.stdin, program.stdout)
        try:
            ending = await _converse(agent, cwd, prompt)
        except (acp.RequestError, ConnectionError) as error:
            ending = str(error)
        finally:
            await agent.close()
        processes.kill(program)

    env = {
        k: v
        for k, v in os.environ.items()
        if k in INHERITED or k.lower().endswith(INHERITED_SUFFIX)
    }
    try:
        ran = await processes.run(assignment.agent.command, cwd, None, converse, env)
    except OSError as error:
        raise DeputyError(
            f"{assignment.agent.command[0]} could not be launched: {error}"
        ) from error
    transcript.append("message", message=notice("answer", client.text))
    if ending != "end_turn" or not client.text:
        return Outcome("error", client.text, f"The program ended with: {ending}\n{ran.output}")
    return Outcome("yielded", client.text)

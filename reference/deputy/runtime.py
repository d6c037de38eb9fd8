"""One main session with its children: what every mode drives."""

import asyncio
import sys
from functools import cache, partial
from typing import Self

from deputy.children.supervisor import Child, Supervisor
from deputy.children.work import work
from deputy.client import Client
from deputy.config import Config, Sources
from deputy.errors import DeputyError, describe
from deputy.extensions import Extensions
from deputy.messages import Message, notice, user_message
from deputy.routing import route_main
from deputy.session import MAIN, Session
from deputy.tools.files import FILE_TOOLS
from deputy.tools.hub import HUB
from deputy.tools.shell import BASH
from deputy.tools.task import task_tool
from deputy.transcript import Transcript

ROLE = "You are a coding agent. Use the tools to do what the user asks, then answer briefly."


@cache
def warn(message: str) -> None:
    """Prints each warning once, however often the configuration is read."""
    print(f"deputy: {message}", file=sys.stderr)


class Runtime:
    def __init__(self, sources: Sources, config: Config, extensions: Extensions, mode: str) -> None:
        self.sources = sources
        self.config = config
        self.extensions = extensions
        self.mode = mode
        route = route_main(config)
        transcript = Transcript.create(sources.user_dir / "sessions", sources.cwd)
        self.client = Client()
        self.main = Session(self, MAIN, route, ROLE, transcript)
        self.main.offer(*FILE_TOOLS, BASH, task_tool(config), HUB)
        self.supervisor = Supervisor(config.settings, partial(work, self.main), self._child_changed)
        #: Why the latest turn failed, if it did.
        self.error: str | None = None
        self._turn: asyncio.Task[None] | None = None
        self._closed = False

    async def __aenter__(self) -> Self:
        await self.extensions.fire("session_start", self.main)
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._closed = True
        await self.abort()
        await self.supervisor.stop(self.supervisor.unsettled)
        await self.extensions.fire("session_shutdown", self.main)
        await self.client.close()

    @property
    def busy(self) -> bool:
        return self._turn is not None

    def prompt(self, text: str) -> None:
        self._post(user_message(text))

    async def abort(self) -> None:
        """Ends the current turn and the children that it blocks on."""
        if turn := self._turn:
            turn.cancel()
            await asyncio.wait([turn])

    async def finish(self) -> None:
        """Waits until the model is done and no child has a result still to come."""
        while self._turn or self.supervisor.unsettled:
            if self._turn:
                await asyncio.wait([self._turn])
            await self.supervisor.wait_for(self.supervisor.unsettled)

    def _post(self, message: Message) -> None:
        self.main.inbox.append(message)
        self._start_turn()

    def _start_turn(self) -> None:
        if self.main.inbox and not self._turn and not self._closed:
            self.main.emit("agent_start")
            self._turn = asyncio.create_task(self.main.run())
            self._turn.add_done_callback(self._turn_ended)

    def _turn_ended(self, turn: asyncio.Task[None]) -> None:
        self._turn = None
        error = DeputyError("Aborted.") if turn.cancelled() else turn.exception()
        self.error = None if error is None else describe(error)
        self.main.emit("agent_end", isTerminal=not self.supervisor.unsettled, error=self.error)
        self._start_turn()

    def _child_changed(self, child: Child) -> None:
        payload = child.describe() | {"result": child.result}
        if not child.result:
            payload["status"] = "started"
        self.main.emit("subagent_lifecycle", payload=payload)
        if child.result and child.background:
            self._post(notice("async-result", child.result.for_the_model()))

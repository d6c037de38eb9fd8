"""One main session with its children: what every mode drives."""

import asyncio
import dataclasses
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Self

from deputy import commands
from deputy.children.assignment import Assignment, Item, admit
from deputy.children.supervisor import Child, Supervisor
from deputy.children.tagged import expand_tags, tagged_agents
from deputy.children.work import saved_children, work
from deputy.client import Client
from deputy.config import Config, Sources
from deputy.config.agents import Agent
from deputy.errors import DeputyError, describe
from deputy.extensions import Extensions, Plugin, awaited
from deputy.gateways import discover
from deputy.messages import Message, notice, user_message
from deputy.routing import Route, route_main
from deputy.session import MAIN, Session
from deputy.text import printable
from deputy.tools.files import FILE_TOOLS, READ
from deputy.tools.hub import HUB
from deputy.tools.shell import BASH
from deputy.tools.task import task_tool
from deputy.tools.vibe import VIBE_SPAWN
from deputy.transcript import Transcript, sessions_folder

ROLE = "You are a coding agent. Use the tools to do what the user asks, then answer briefly."


class Runtime:
    main: Session
    supervisor: Supervisor
    extensions: Extensions

    def __init__(
        self,
        sources: Sources,
        mode: str,
        plugins: Sequence[Plugin] = (),
        resume: Path | None = None,
    ) -> None:
        self.sources = sources
        self.mode = mode
        #: Registered before the packages, and again at each reload.
        self.plugins = list(plugins)
        self.vibe = False
        #: Why the latest turn failed, if it did.
        self.error: str | None = None
        self._warned: set[str] = set()
        self.config = sources.load(self.warn)
        self.client = Client(lambda name, provider: self.extensions.check(name, provider))
        self._resume = resume
        self._turn: asyncio.Task[None] | None = None
        self._open = False

    async def __aenter__(self) -> Self:
        self.extensions = Extensions(self.plugins, self.config.packages)
        listings = await discover(self.config, self.client, self.warn)
        self.config = dataclasses.replace(self.config, listings=listings)
        route = route_main(self.config, self.sources.flags.get("modelRoles", {}).get("default"))
        await self._begin(route, Transcript(self._resume) if self._resume else None)
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._end()
        await self.client.close()

    def warn(self, message: str) -> None:
        """Prints each warning once, however often the configuration is read."""
        if message not in self._warned:
            self._warned.add(message)
            print(f"deputy: {printable(message)}", file=sys.stderr)

    # Configuration

    def refresh(self) -> Config:
        """Reads the configuration again. If a file is broken, nothing changes."""
        loaded = self.sources.load(self.warn)
        self.config = dataclasses.replace(loaded, listings=self.config.listings)
        self.supervisor.settings = self.config.settings
        self._equip()
        return self.config

    async def reload(self) -> None:
        replacement = Extensions(self.plugins, self.refresh().packages)
        await self.extensions.fire("session_shutdown", self.main)
        self.extensions = replacement
        self._equip()
        await self.extensions.fire("session_start", self.main)

    @property
    def agents(self) -> dict[str, Agent]:
        return self.config.agents | tagged_agents(self.main)

    def _equip(self) -> None:
        skills = [f"- {s.name} ({s.path}): {s.description}" for s in self.config.skills.values()]
        self.main.prompt = "\n".join(
            [ROLE, *(skills and ["\nSkills to read when they fit:", *skills])]
        )
        self.main.tools.clear()
        if self.vibe:
            self.main.offer(READ, VIBE_SPAWN, HUB)
        else:
            task = task_tool(self.config.settings.task, self.agents)
            self.main.offer(*FILE_TOOLS, BASH, task, HUB, *self.extensions.tools.values())

    # Sessions

    async def switch_session(self, transcript: Transcript | None) -> None:
        """Leaves this session for a saved one, or for a new one."""
        await self._end()
        await self._begin(self.main.route, transcript)

    async def _begin(self, route: Route, transcript: Transcript | None) -> None:
        folder = sessions_folder(self.sources.user_dir, self.sources.cwd)
        self.main = Session(self, MAIN, route, ROLE, transcript or Transcript.create(folder))
        self.supervisor = Supervisor(self.config.settings, partial(work, self.main), self._changed)
        self.supervisor.children |= {each.id: each for each in saved_children(self.main.transcript)}
        self._equip()
        self._open = True
        await self.extensions.fire("session_start", self.main)

    async def _end(self) -> None:
        self._open = False
        await self.abort()
        await self.supervisor.stop(self.supervisor.unsettled)
        await self.extensions.fire("session_shutdown", self.main)

    # Turns

    @property
    def busy(self) -> bool:
        return self._turn is not None

    async def prompt(self, text: str) -> bool:
        """Runs a slash command, or gives the text to the model and returns True at once."""
        name, _, rest = text.partition(" ")
        if name.startswith("/") and (command := commands.available(self.main).get(name[1:])):
            if said := await awaited(command.run(self.main, rest.strip())):
                self.main.emit("command_output", text=str(said))
            return False
        self.post(user_message(expand_tags(self.main, text)))
        self._equip()
        return True

    def post(self, message: Message) -> None:
        self.main.inbox.append(message)
        self._start_turn()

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

    def _start_turn(self) -> None:
        if self.main.inbox and not self._turn and self._open:
            self.main.emit("agent_start")
            self._turn = asyncio.create_task(self.main.run())
            self._turn.add_done_callback(self._turn_ended)

    def _turn_ended(self, turn: asyncio.Task[None]) -> None:
        self._turn = None
        error = DeputyError("Aborted.") if turn.cancelled() else turn.exception()
        self.error = None if error is None else describe(error)
        self.main.emit("agent_end", isTerminal=not self.supervisor.unsettled, error=self.error)
        self._start_turn()

    # Children

    async def admit(
        self, items: Sequence[Item], context: str, agents: Mapping[str, Agent] | None = None
    ) -> list[Assignment]:
        """The one way in for every child. All the items pass before any of them starts."""
        config = self.refresh()
        assignments = [admit(config, agents or self.agents, item, context) for item in items]
        await self.extensions.fire("before_spawn", self.main, assignments=assignments)
        return assignments

    def _changed(self, child: Child) -> None:
        payload = child.describe() | {"result": child.result}
        if not child.result:
            payload["status"] = "started"
        self.main.emit("subagent_lifecycle", payload=payload)
        if child.result and child.background:
            self.post(notice("async-result", child.result.for_the_model()))

"""One main session with its children: what every mode drives."""

import asyncio
import contextlib
import dataclasses
import sys
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self

from deputy.children.advisor import advising
from deputy.children.isolated import work_where_assigned
from deputy.children.supervisor import Supervisor
from deputy.children.tagged import expand_tags, tagged_agents
from deputy.children.team import Team
from deputy.config import Config, Sources
from deputy.config.agents import Agent, Document
from deputy.config.narrowing import no_wider_than
from deputy.errors import DeputyError, describe
from deputy.extensions import Command, Extensions, Plugin, awaited
from deputy.provider.client import Client
from deputy.provider.gateways import discover
from deputy.provider.keys import Keys
from deputy.routing import Route, route_companion, route_main
from deputy.session import MAIN, Event, Session, Tool
from deputy.system.output import printable
from deputy.tools.mcp_servers import McpServers
from deputy.tools.toolbox import Toolbox
from deputy.transcript import Transcript, sessions_folder
from deputy.transcript.messages import Message, user_message
from deputy.ui import Ui

ROLE = "You are a coding agent. Use the tools to do what the user asks, then answer briefly."
FIRST_RUN = """No model is set up yet. Name a server in {}, like this:

  [providers.local]
  baseUrl = "http://localhost:8080/v1"
  auth = "none"  # or: apiKey = "$THE_VARIABLE"
  discovery.type = "openai-models-list"  # or: models = [{{ id = "its-name" }}]"""


class Runtime:
    main: Session
    team: Team
    extensions: Extensions

    def __init__(
        self,
        sources: Sources,
        mode: str,
        plugins: Sequence[Plugin] = (),
        resume: Path | None = None,
        keys: Keys | None = None,
        permits: Callable[[Tool], bool] = lambda tool: True,
    ) -> None:
        self.sources = sources
        self.mode = mode
        #: Registered before the packages, and again at each reload.
        self.plugins = list(plugins)
        #: They win over those of extensions and skills.
        self.built_in_commands: list[Command] = []
        #: Why the latest turn failed, if it did.
        self.error: str | None = None
        self._warned: set[str] = set()
        self.config = sources.load(self.warn)
        self.client = Client(
            lambda name, provider: self.extensions.check(name, provider), keys or Keys()
        )
        self.ui = Ui(lambda **fields: self.main.emit("extension_ui_request", **fields))
        self.output_schema: dict[str, Any] | None = None
        self.mcp = McpServers(sources.user_dir / "mcp.json", self.warn)
        self.toolbox = Toolbox(self, self.mcp, permits)
        self._chores: set[asyncio.Task[None]] = set()
        self._advisor = contextlib.AsyncExitStack()
        self._resume = resume
        self._turn: asyncio.Task[None] | None = None
        self._open = False

    async def __aenter__(self) -> Self:
        self.extensions = Extensions(self.plugins, self.config.packages)
        for package in self.config.empty_packages:
            self.warn(f"{package}: has no extension.py, agent or skill, so nothing is loaded")
        listings = await discover(self.config, self.client, self.warn)
        self.config = dataclasses.replace(self.config, listings=listings)
        if not self.config.configured_providers:
            raise DeputyError(FIRST_RUN.format(self.sources.user_dir / "models.toml"))
        route = route_main(self.config, self.sources.flags.get("modelRoles", {}).get("default"))
        resumed = Transcript(self._resume, take=True) if self._resume else None
        await self.mcp.start()
        await self._begin(route, resumed)
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._end()
        await self.mcp.stop()
        await self.client.close()

    def warn(self, message: str) -> None:
        """Prints each warning once, however often the configuration is read."""
        if message not in self._warned:
            self._warned.add(message)
            print(f"deputy: {printable(message)}", file=sys.stderr)

    # For sessions

    @property
    def supervisor(self) -> Supervisor:
        return self.team.supervisor

    def publish(self, event: Event, session: Session) -> None:
        self.extensions.publish(event, session)
        self.team.observe(event, session)

    async def fire(self, hook: str, session: Session, **event: Any) -> None:
        await self.extensions.fire(hook, session, **event)

    def waiting(self, name: str) -> contextlib.AbstractAsyncContextManager[None]:
        return self.supervisor.waiting(name)

    # Configuration

    def refresh(self, by_the_user: bool = False) -> Config:
        """Reads the configuration again. If a file is broken, nothing changes."""
        loaded = self.sources.load(self.warn)
        taken = loaded if by_the_user else no_wider_than(self.config, loaded)
        self.config = dataclasses.replace(taken, listings=self.config.listings)
        self.supervisor.settings = self.config.settings
        self._equip()
        return self.config

    async def reload(self) -> None:
        replacement = Extensions(self.plugins, self.refresh(by_the_user=True).packages)
        # Children hold tools of the extensions and servers that are about to go.
        await self.supervisor.stop(self.supervisor.unsettled)
        await self.mcp.stop()
        await self.mcp.start()
        await self.extensions.fire("session_shutdown", self.main)
        self.extensions = replacement
        self._equip()
        await self.extensions.fire("session_start", self.main)
        self.toolbox.check_names()

    @property
    def agents(self) -> dict[str, Agent]:
        return self.config.agents | tagged_agents(self.main)

    def _equip(self) -> None:
        skills = [f"- {s.name} ({s.path}): {s.description}" for s in self.config.skills.values()]
        self.main.prompt = "\n".join(
            [ROLE, *(skills and ["\nSkills to read when they fit:", *skills])]
        )
        self.toolbox.equip_main()

    # Sessions

    async def switch_session(self, transcript: Transcript | None) -> None:
        """Leaves this session for a saved one, or for a new one."""
        await self._end()
        await self._begin(self.main.route, transcript)

    async def navigate(self, entry_id: str) -> None:
        """Goes on from an earlier entry of this session."""
        await self.abort()
        self.main.transcript.move_to(entry_id)
        self.main.messages = self.main.transcript.messages()
        self._equip()

    async def _begin(self, route: Route, transcript: Transcript | None) -> None:
        folder = sessions_folder(self.sources.user_dir, self.sources.cwd)
        self.main = Session(self, MAIN, route, ROLE, transcript or Transcript.create(folder))
        self.main.transcript.take()
        self.team = Team(self, self.main, self.toolbox, work_where_assigned)
        self._equip()
        await self._advisor.enter_async_context(advising(self, self.main, self._advisor_route()))
        self._open = True
        await self.extensions.fire("session_start", self.main)
        self.toolbox.check_names()

    def _advisor_route(self) -> Route | None:
        if not self.config.settings.advisor.enabled:
            return None
        route = route_companion(self.config, "@advisor", self.main.route)
        if not route:
            self.warn("the main session goes without @advisor, which matches no model")
        return route

    async def _end(self) -> None:
        self._open = False
        await self._advisor.aclose()
        await self.abort()
        await self.supervisor.stop(self.supervisor.unsettled)
        # Results that nobody has read yet are there when the session is resumed.
        self.main.read_inbox()
        try:
            await self.extensions.fire("session_shutdown", self.main)
        finally:
            self.main.transcript.close(self.warn)

    # Turns

    @property
    def commands(self) -> dict[str, Command]:
        skills = (
            Command(f"skill:{name}", skill.description, partial(self._use_skill, skill), "skill")
            for name, skill in self.config.skills.items()
        )
        every = (*skills, *self.extensions.commands.values(), *self.built_in_commands)
        return {each.name: each for each in every}

    def _use_skill(self, skill: Document, session: Session, request: str) -> None:
        self.post(user_message(f"{skill.prompt}\n\n{request}".strip()))

    @property
    def busy(self) -> bool:
        return self._turn is not None

    async def prompt(self, text: str) -> bool:
        """Runs a slash command, or gives the text to the model and returns True at once."""
        name, _, rest = text.partition(" ")
        if name.startswith("/") and (command := self.commands.get(name[1:])):
            if said := await awaited(command.run(self.main, rest.strip())):
                self.main.emit("command_output", text=str(said))
            return False
        self.post(user_message(expand_tags(self.config, self.main, text)))
        self._equip()
        return True

    def post(self, message: Message) -> None:
        self.main.inbox.append(message)
        self._start_turn()

    def start_chore(self, chore: Coroutine[Any, Any, None]) -> None:
        """Runs something beside the conversation. An abort ends it."""
        task = asyncio.create_task(chore)
        self._chores.add(task)
        task.add_done_callback(self._chore_ended)

    def _chore_ended(self, task: asyncio.Task[None]) -> None:
        self._chores.remove(task)
        if not task.cancelled() and (error := task.exception()):
            self.warn(describe(error))

    async def abort(self) -> None:
        """Ends the current turn, the chores, and the children that either blocks on."""
        if tasks := {*self._chores, *filter(None, [self._turn])} - {asyncio.current_task()}:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def finish_turn(self) -> None:
        while self._turn:
            await asyncio.wait([self._turn])

    async def finish(self) -> None:
        """Waits until the model is done and nothing is still to be reported to it."""
        while self._turn or self._chores or self.supervisor.unsettled:
            await self.finish_turn()
            await self.supervisor.wait_for(self.supervisor.unsettled)
            if self._chores:
                await asyncio.wait(self._chores)

    def _start_turn(self) -> None:
        if self.main.inbox and not self._turn and self._open:
            self.main.emit("agent_start")
            self._turn = asyncio.create_task(self.main.run())
            self._turn.add_done_callback(self._turn_ended)

    def _turn_ended(self, turn: asyncio.Task[None]) -> None:
        self._turn = None
        error = DeputyError("Aborted.") if turn.cancelled() else turn.exception()
        self.error = None if error is None else describe(error)
        self.main.emit(
            "agent_end",
            isTerminal=not (self.supervisor.unsettled or self._chores),
            error=self.error,
        )
        self._start_turn()

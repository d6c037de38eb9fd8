"""One main session with its children: what every mode drives."""

import asyncio
import contextlib
import dataclasses
import sys
from collections.abc import Callable, Coroutine, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from deputy import commands, toolbox
from deputy.children.advisor import advising
from deputy.children.assignment import Assignment, Item, admit
from deputy.children.child import Child
from deputy.children.isolated import work_where_assigned
from deputy.children.result import Outcome
from deputy.children.saved import saved_children
from deputy.children.supervisor import Supervisor
from deputy.children.tagged import expand_tags, tagged_agents
from deputy.client import Client
from deputy.config import Config, Sources
from deputy.config.agents import Agent
from deputy.config.narrowing import no_wider_than
from deputy.errors import DeputyError, describe
from deputy.extensions import Extensions, Plugin, awaited
from deputy.gateways import discover
from deputy.keys import Keys
from deputy.mcp_servers import McpServers
from deputy.messages import Message, notice, user_message
from deputy.output import printable
from deputy.routing import Route, route_companion, route_main
from deputy.session import MAIN, Session
from deputy.tools import Tool
from deputy.transcript import Transcript, sessions_folder
from deputy.ui import Ui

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
        keys: Keys | None = None,
        permits: Callable[[Tool], bool] = lambda tool: True,
    ) -> None:
        self.sources = sources
        self.mode = mode
        #: Registered before the packages, and again at each reload.
        self.plugins = list(plugins)
        self.vibe = False
        self.planning = False
        #: Why the latest turn failed, if it did.
        self.error: str | None = None
        self._warned: set[str] = set()
        self.config = sources.load(self.warn)
        self.client = Client(
            lambda name, provider: self.extensions.check(name, provider), keys or Keys()
        )
        self.ui = Ui(lambda **fields: self.main.emit("extension_ui_request", **fields))
        self.permits = permits
        #: The schema of every child whose call and agent give none.
        self.output_schema: dict[str, Any] | None = None
        self.mcp = McpServers(sources.user_dir / "mcp.json", self.warn)
        self._chores: set[asyncio.Task[None]] = set()
        #: The `child_shutdown` hooks that are running. Nothing waits for them.
        self._farewells: set[asyncio.Task[None]] = set()
        self._provider_slots: dict[tuple[str, int], asyncio.Semaphore] = {}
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
        route = route_main(self.config, self.sources.flags.get("modelRoles", {}).get("default"))
        await self.mcp.start()
        await self._begin(route, Transcript(self._resume) if self._resume else None)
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

    def provider_slot(self, name: str) -> contextlib.AbstractAsyncContextManager[object]:
        """Held for one request, so that an agent which waits for another holds none."""
        if cap := self.config.settings.providers.max_in_flight_requests.get(name):
            return self._provider_slots.setdefault((name, cap), asyncio.Semaphore(cap))
        return contextlib.nullcontext()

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
        toolbox.check_approvals(self.main)

    @property
    def agents(self) -> dict[str, Agent]:
        return self.config.agents | tagged_agents(self.main)

    def _equip(self) -> None:
        skills = [f"- {s.name} ({s.path}): {s.description}" for s in self.config.skills.values()]
        self.main.prompt = "\n".join(
            [ROLE, *(skills and ["\nSkills to read when they fit:", *skills])]
        )
        toolbox.equip_main(self.main)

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
        self.supervisor = Supervisor(self.config.settings, self._work, self._changed)
        saved = saved_children(self.main.transcript, self.warn)
        self.supervisor.children |= {each.id: each for each in saved}
        self.supervisor.used_ids |= {p.stem for p in self.main.transcript.folder.glob("*.jsonl")}
        self._equip()
        await self._advisor.enter_async_context(advising(self.main, self._advisor_route()))
        self._open = True
        await self.extensions.fire("session_start", self.main)
        toolbox.check_approvals(self.main)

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

    # Children

    async def admit(
        self,
        owner: Session,
        items: Sequence[Item],
        context: str,
        agents: Mapping[str, Agent] | None = None,
    ) -> list[Assignment]:
        """The one way in for every child. All the items pass before any of them starts."""
        config = self.refresh()
        if owner.depth >= config.settings.task.max_recursion_depth:
            raise DeputyError("Delegation ends here, at task.maxRecursionDepth.")
        spawner = self.supervisor.children.get(owner.name)
        for item in items:
            if spawner and not spawner.assignment.agent.may_spawn(item.agent):
                raise DeputyError(f"Cannot spawn {item.agent}: it is not in your `spawns`.")
        for item in (each for each in items if each.folder):
            if item.isolated or not (owner.cwd / str(item.folder)).is_dir():
                raise DeputyError(f"{item.folder} must be a folder, and the child not isolated.")
        known = agents or self.agents
        assignments = [admit(config, known, item, context, self.output_schema) for item in items]
        await self.extensions.fire("before_spawn", owner, assignments=assignments)
        return assignments

    def deliver(self, name: str, message: Message) -> None:
        """To the main agent, which is woken by it, or to a child, which reads it when it can."""
        if name == MAIN:
            self.post(message)
        elif child := self.supervisor.children.get(name):
            child.receive(message)

    def clear(self, children: list[Child]) -> list[Child]:
        cleared = self.supervisor.clear(children)
        for child in cleared:
            self.main.transcript.append("cleared", child=child.id)
        return cleared

    async def _work(self, child: Child) -> Outcome:
        owner = self.supervisor.children.get(child.owner)
        return await work_where_assigned((owner and owner.session) or self.main, child)

    async def _see_off(self, child: Child) -> None:
        try:
            await self.extensions.fire("child_shutdown", self.main, id=child.id)
        except Exception as error:
            self.warn(describe(error))

    def _changed(self, child: Child) -> None:
        payload = child.describe() | {"result": child.result}
        if not child.result:
            payload["status"] = "started"
        self.main.emit("subagent_lifecycle", payload=payload)
        if child.result:
            farewell = asyncio.create_task(self._see_off(child))
            self._farewells.add(farewell)
            farewell.add_done_callback(self._farewells.remove)
        group = child.group or [child]
        if child.background and len(results := [c.result for c in group if c.result]) == len(group):
            report = "\n".join(result.for_the_model() for result in results)
            self.deliver(child.owner, notice("async-result", report))

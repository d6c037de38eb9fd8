"""The children of one main session: how they come in, and how their ends are told."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import Any, Protocol

from deputy.children.assignment import Assignment, Item, admit
from deputy.children.child import Child
from deputy.children.result import Outcome
from deputy.children.saved import Charter, saved_children
from deputy.children.supervisor import Supervisor
from deputy.config import Config
from deputy.config.agents import Agent
from deputy.errors import DeputyError, describe
from deputy.session import MAIN, Event, Host, Session
from deputy.transcript import Transcript
from deputy.transcript.messages import Message, notice

#: One spell of a child's work, for the session that owns it.
Work = Callable[["Team", Session, Child], Awaitable[Outcome]]


class Workplace(Host, Protocol):
    """All that children need from outside, beside what any session does."""

    #: The schema of every child whose call and agent give none.
    output_schema: dict[str, Any] | None

    @property
    def agents(self) -> dict[str, Agent]: ...
    def refresh(self) -> Config: ...
    def post(self, message: Message) -> None: ...


class Outfitter(Protocol):
    """Gives a child its tools, some of which start further children."""

    def names_for_child(self, owner: Session, agent: Agent) -> tuple[str, ...]: ...
    def may_run_programs(self, owner: Session) -> bool: ...
    def equip_child(self, session: Session, agent: Agent, names: tuple[str, ...]) -> None: ...


class Team:
    def __init__(
        self,
        host: Workplace,
        main: Session,
        toolbox: Outfitter,
        work: Work,
    ) -> None:
        """Takes up the children that the main session has had before."""
        self.host, self.main, self.toolbox = host, main, toolbox
        self.supervisor = Supervisor(host.config.settings, partial(self._work, work), self._changed)
        saved = saved_children(main.transcript, host.warn)
        self.supervisor.children |= {each.id: each for each in saved}
        self.supervisor.used_ids |= {p.stem for p in main.transcript.folder.glob("*.jsonl")}
        #: The `child_shutdown` hooks that are running. Nothing waits for them.
        self._farewells: set[asyncio.Task[None]] = set()

    @property
    def config(self) -> Config:
        return self.host.config

    async def admit(
        self,
        owner: Session,
        items: Sequence[Item],
        context: str,
        agents: Mapping[str, Agent] | None = None,
    ) -> list[Assignment]:
        """The one way in for every child. All the items pass before any of them starts."""
        config = self.host.refresh()
        if owner.depth >= config.settings.task.max_recursion_depth:
            raise DeputyError("Delegation ends here, at task.maxRecursionDepth.")
        spawner = self.supervisor.children.get(owner.name)
        for item in items:
            if spawner and not spawner.assignment.agent.may_spawn(item.agent):
                raise DeputyError(f"Cannot spawn {item.agent}: it is not in your `spawns`.")
        known = agents or self.host.agents
        assignments = [
            admit(config, known, item, context, self.host.output_schema) for item in items
        ]
        await self.host.fire("before_spawn", owner, assignments=assignments)
        for each in assignments:
            if each.folder and (each.isolated or not (owner.cwd / each.folder).is_dir()):
                raise DeputyError(f"{each.folder} must be a folder, and the child not isolated.")
        return assignments

    def deliver(self, name: str, message: Message) -> None:
        """To the main agent, which is woken by it, or to a child, which reads it when it can."""
        if name == MAIN:
            self.host.post(message)
        elif child := self.supervisor.children.get(name):
            child.receive(message)

    def clear(self, children: list[Child]) -> list[Child]:
        cleared = self.supervisor.clear(children)
        for child in cleared:
            self.main.transcript.append("cleared", child=child.id)
        return cleared

    def start_transcript(self, child: Child, charter: Charter) -> Transcript:
        child.transcript = Transcript(self.main.transcript.folder / f"{child.id}.jsonl")
        child.transcript.append("session_init", charter=charter)
        return child.transcript

    def observe(self, event: Event, session: Session) -> None:
        """Takes each event of each session as a sign of life, and a child's call as progress."""
        if event["type"] != "provider_silent":
            self.supervisor.touch(session.name)
        if event["type"] == "tool_execution_start" and not session.is_main:
            progress = {"id": session.name, "status": "running", "currentTool": event["toolName"]}
            self.main.emit("subagent_progress", payload=progress)

    async def _work(self, work: Work, child: Child) -> Outcome:
        owner = self.supervisor.children.get(child.owner)
        return await work(self, (owner and owner.session) or self.main, child)

    async def _see_off(self, child: Child) -> None:
        try:
            await self.host.fire("child_shutdown", self.main, id=child.id)
        except Exception as error:
            self.host.warn(describe(error))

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

"""The one owner of every child's state: pending, running, then settled exactly once."""

import asyncio
import itertools
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial

import msgspec

from deputy.children.assignment import Assignment
from deputy.children.result import Outcome, Result
from deputy.config.settings import Settings
from deputy.errors import DeputyError, describe
from deputy.isolation import Changes
from deputy.messages import Message, Usage
from deputy.session import MAIN, Session


@dataclass
class Child:
    id: str
    assignment: Assignment
    background: bool
    #: Messages that it has not read yet. It outlasts any one session.
    inbox: deque[Message] = field(default_factory=deque)
    started: bool = False
    session: Session | None = None
    changes: Changes | None = None
    result: Result | None = None
    settled: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def status(self) -> str:
        if self.result:
            return self.result.status
        return "running" if self.started else "pending"

    def describe(self) -> dict[str, object]:
        agent = self.assignment.agent
        return {
            "id": self.id,
            "agent": agent.name,
            "agentSource": agent.source,
            "status": self.status,
            "detached": self.background,
        }


class Supervisor:
    def __init__(
        self,
        settings: Settings,
        work: Callable[[Child], Awaitable[Outcome]],
        on_change: Callable[[Child], None],
    ) -> None:
        self.children: dict[str, Child] = {}
        #: Ids that belong to files of an earlier process.
        self.retired_ids: set[str] = set()
        self.settings = settings
        self._work = work
        self._on_change = on_change
        self._slots = asyncio.Semaphore(settings.task.max_concurrency)
        self._tasks: dict[str, asyncio.Task[Outcome]] = {}

    @property
    def unsettled(self) -> list[Child]:
        return [child for child in self.children.values() if not child.result]

    def start(self, assignment: Assignment, background: bool) -> Child:
        child = Child(self._unused_id(assignment.name), assignment, background)
        self.children[child.id] = child
        self._launch(child)
        return child

    def send(self, child: Child, message: Message, background: bool = True) -> None:
        """Steers a child that is at work, and revives one that has finished."""
        if child.status == "aborted":
            raise DeputyError(f"{child.id} was stopped, and cannot be revived.")
        if child.result and child.assignment.isolated:
            raise DeputyError(f"{child.id} was isolated, and cannot be revived: assign it anew.")
        child.inbox.append(message)
        if child.result:
            child.result, child.session, child.started = None, None, False
            child.background, child.settled = background, asyncio.Event()
            self._launch(child)

    def _launch(self, child: Child) -> None:
        jobs = sum(each.background for each in self.unsettled)
        if child.background and jobs > self.settings.background.max_jobs:
            self._settle(child, Outcome("error", error="No job slot is free (async.maxJobs)."))
            return
        task = self._tasks[child.id] = asyncio.create_task(self._supervise(child))
        # A callback, because a task that is cancelled before its first step runs no code at all.
        task.add_done_callback(partial(self._task_ended, child))

    def cancel(self, child: Child) -> None:
        task = self._tasks.get(child.id)
        # A second cancellation would interrupt the clean-up that the first one began.
        if task and not task.cancelling():
            task.cancel()

    async def stop(self, children: list[Child]) -> None:
        for child in children:
            self.cancel(child)
        await self.wait_for(children)

    async def see_through(self, children: list[Child]) -> None:
        """Waits for children that must not outlive the one who waits."""
        try:
            await self.wait_for(children)
        finally:
            await self.stop(children)

    @staticmethod
    async def wait_for(children: list[Child]) -> None:
        for child in children:
            await child.settled.wait()

    def _unused_id(self, name: str) -> str:
        # Ids are file names, and some file systems ignore case.
        taken = {child_id.lower() for child_id in (MAIN, *self.children, *self.retired_ids)}
        candidates = itertools.chain([name], (f"{name}-{n}" for n in itertools.count(2)))
        return next(each for each in candidates if each.lower() not in taken)

    async def _supervise(self, child: Child) -> Outcome:
        limit_ms = self.settings.task.max_runtime_ms
        async with self._slots:
            child.started = True
            self._on_change(child)
            try:
                async with asyncio.timeout(limit_ms / 1000 or None):
                    return await self._work(child)
            except TimeoutError:
                return Outcome("timed_out", error=f"Stopped at task.maxRuntimeMs={limit_ms}.")

    def _task_ended(self, child: Child, task: asyncio.Task[Outcome]) -> None:
        del self._tasks[child.id]
        if task.cancelled():
            outcome = Outcome("cancelled", error="The child was cancelled.")
        elif error := task.exception():
            outcome = Outcome("error", error=describe(error))
        else:
            outcome = task.result()
        self._settle(child, outcome)

    def _settle(self, child: Child, outcome: Outcome) -> None:
        session, agent = child.session, child.assignment.agent
        replies = session.replies if session else []
        child.result = Result(
            **msgspec.structs.asdict(outcome),
            id=child.id,
            agent=agent.name,
            agent_source=agent.source,
            exit_code=0 if outcome.status == "completed" else 1,
            aborted=outcome.status == "aborted",
            requests=len(replies),
            usage=sum((reply.usage for reply in replies), Usage()),
            resolved_model=session.route.model if session else None,
            resolved_model_is_fallback=bool(session and session.route.is_fallback),
            changes=child.changes,
            model_role=session.route.role if session else None,
        )
        if session:
            session.transcript.append("result", result=child.result)
        child.settled.set()
        self._on_change(child)

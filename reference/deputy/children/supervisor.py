"""The one owner of every child's state: pending, running or waiting, then settled exactly once."""

import asyncio
import contextlib
import itertools
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial

from deputy.children.assignment import Assignment
from deputy.children.child import Child
from deputy.children.result import Outcome
from deputy.config.settings import Settings
from deputy.errors import DeputyError, Stopped, describe
from deputy.session import MAIN
from deputy.transcript.messages import Message


class Supervisor:
    def __init__(
        self,
        settings: Settings,
        work: Callable[[Child], Awaitable[Outcome]],
        on_change: Callable[[Child], None],
    ) -> None:
        self.children: dict[str, Child] = {}
        #: Every id that has been used, since ids name files.
        self.used_ids = {MAIN}
        self.settings = settings
        self._work = work
        self._on_change = on_change
        # One first-come queue for all depths. A child gives its slot up while it waits.
        self._queue: dict[str, asyncio.Event] = {}
        self._holders: set[str] = set()
        self._tasks: dict[str, asyncio.Task[Outcome]] = {}
        self._idle_clocks: dict[str, asyncio.Timeout] = {}
        self._clocks: dict[str, tuple[asyncio.Timeout, ...]] = {}

    @property
    def unsettled(self) -> list[Child]:
        return [child for child in self.children.values() if not child.result]

    def children_of(self, owner: str) -> list[Child]:
        return [child for child in self.children.values() if child.owner == owner]

    def start(self, assignment: Assignment, background: bool, owner: str = MAIN) -> Child:
        name = assignment.name if owner == MAIN else f"{owner}.{assignment.name}"
        child = Child(self._unused_id(name), assignment, background)
        self.children[child.id] = child
        self.used_ids.add(child.id)
        self._launch(child)
        return child

    def send(self, child: Child, message: Message, background: bool = True) -> None:
        """Steers a child that is at work, and revives one that has finished."""
        if child.status == "aborted":
            raise DeputyError(f"{child.id} was stopped, and cannot be revived.")
        if child.assignment.agent.command:
            raise DeputyError(f"{child.id} is another program, and cannot be revived or steered.")
        if child.result and (child.assignment.isolated or child.dismissed):
            raise DeputyError(f"{child.id} was isolated or dismissed, and cannot be revived.")
        child.receive(message)
        if child.result:
            child.reopen(background)
            self._launch(child)

    def cancel(self, child: Child) -> None:
        task = self._tasks.get(child.id)
        # A second cancellation would interrupt the clean-up that the first one began.
        if task and not task.cancelling():
            self._stop_clocks(child.id)
            task.cancel()

    def _stop_clocks(self, name: str) -> None:
        """A clock that runs out cancels too."""
        self._idle_clocks.pop(name, None)
        for clock in self._clocks.pop(name, ()):
            if not clock.expired():
                clock.reschedule(None)

    async def stop(self, children: list[Child]) -> None:
        for child in children:
            self.cancel(child)
        await self.wait_for(children)

    def clear(self, children: list[Child]) -> list[Child]:
        """Forgets those that have ended, with their own children, and returns them."""
        ended = [child for child in children if child.result]
        for child in ended:
            self.clear(self.children_of(child.id))
            del self.children[child.id]
        return ended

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

    async def attend(self, children: list[Child]) -> None:
        """Like `wait_for`, but a question ends it, since the one who asks waits in turn."""
        waits: list[asyncio.Task[object]] = [asyncio.create_task(self.wait_for(children))]
        waits += [asyncio.create_task(child.asking.wait()) for child in children]
        try:
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for each in waits:
                each.cancel()

    @contextlib.asynccontextmanager
    async def waiting(self, name: str) -> AsyncIterator[None]:
        """While a child waits for others, it needs no slot and is not idle."""
        if name not in self._holders:
            yield
            return
        self.children[name].waiting = True
        self._release(name)
        self.touch(name)
        try:
            yield
        finally:
            if not self._tasks[name].cancelling():
                await self._acquire(name)
            self.children[name].waiting = False
            self.touch(name)

    def touch(self, name: str) -> None:
        """Restarts a child's idle clock."""
        clock, seconds = self._idle_clocks.get(name), self.settings.task.idle_stop_ms / 1000
        if clock and not clock.expired():
            ticking = seconds and name in self._holders
            clock.reschedule(asyncio.get_running_loop().time() + seconds if ticking else None)

    def _unused_id(self, name: str) -> str:
        # Some file systems ignore case.
        taken = {child_id.lower() for child_id in self.used_ids}
        candidates = itertools.chain([name], (f"{name}-{n}" for n in itertools.count(2)))
        return next(each for each in candidates if each.lower() not in taken)

    def _launch(self, child: Child) -> None:
        jobs = sum(each.background for each in self.unsettled)
        if child.background and jobs > self.settings.background.max_jobs:
            self._settle(child, Outcome("error", error="No job slot is free (async.maxJobs)."))
            return
        task = self._tasks[child.id] = asyncio.create_task(self._supervise(child))
        # A callback, because a task that is cancelled before its first step runs no code at all.
        task.add_done_callback(partial(self._task_ended, child))

    async def _acquire(self, name: str) -> None:
        turn = self._queue[name] = asyncio.Event()
        self._hand_out_slots()
        try:
            await turn.wait()
        finally:
            self._queue.pop(name, None)

    def _release(self, name: str) -> None:
        self._holders.discard(name)
        self._hand_out_slots()

    def _hand_out_slots(self) -> None:
        # The cap is read each time, since the settings may change during a session.
        while self._queue and len(self._holders) < self.settings.task.max_concurrency:
            name = next(iter(self._queue))
            self._holders.add(name)
            self._queue.pop(name).set()

    async def _supervise(self, child: Child) -> Outcome:
        limits = self.settings.task
        await self._acquire(child.id)
        child.started = True
        self._on_change(child)
        try:
            async with asyncio.timeout(limits.max_runtime_ms / 1000 or None) as limit:
                async with asyncio.timeout(None) as idle:
                    self._clocks[child.id] = (limit, idle)
                    self._idle_clocks[child.id] = idle
                    self.touch(child.id)
                    return await self._work(child)
        except TimeoutError:
            if idle.expired():
                silence = f"Silent for task.idleStopMs={limits.idle_stop_ms}."
                return Outcome("timed_out", child.last_words, silence)
            cause = f"Stopped at task.maxRuntimeMs={limits.max_runtime_ms}."
            return Outcome("timed_out", child.last_words, cause)
        finally:
            self._idle_clocks.pop(child.id, None)
            self._clocks.pop(child.id, None)
            await self.stop(self.children_of(child.id))

    def _task_ended(self, child: Child, task: asyncio.Task[Outcome]) -> None:
        del self._tasks[child.id]
        self._release(child.id)
        if task.cancelled():
            outcome = Outcome("cancelled", error="The child was cancelled.")
        elif error := task.exception():
            outcome = Outcome(
                "cancelled" if isinstance(error, Stopped) else "error", error=describe(error)
            )
        else:
            outcome = task.result()
        self._settle(child, outcome)

    def _settle(self, child: Child, outcome: Outcome) -> None:
        child.settle(outcome)
        self._on_change(child)

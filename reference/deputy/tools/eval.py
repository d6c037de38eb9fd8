"""The `eval` tool: Python that can start children, through the same admission as `task`."""

import asyncio
import sys
from collections import deque
from pathlib import Path
from typing import Literal

import msgspec

from deputy import processes
from deputy.children.assignment import Assignment, Item
from deputy.children.child import Child
from deputy.children.result import Result
from deputy.errors import DeputyError
from deputy.messages import user_message
from deputy.output import json_line
from deputy.session import Session
from deputy.tools import Output, typed_tool
from deputy.tools.shell import output_of

DESCRIPTION = """Run Python and see what it prints. Nothing is kept between calls.
`agent(task, agent=, name=, isolated=, apply=)` starts a child; `.wait()` on it gives its result.
`workpool(tasks, agent=, name=)` shares tasks among a few workers, and gives a result for each."""


class Eval(msgspec.Struct):
    code: str


class _Request(msgspec.Struct):
    op: Literal["code", "agent", "wait", "workpool"]
    items: list[Item] = []
    id: str = ""


class _Cell:
    def __init__(self, session: Session, code: str) -> None:
        self.children: dict[str, Child] = {}
        self._runtime, self._supervisor = session.runtime, session.runtime.supervisor
        self._session, self._code = session, code

    async def serve(self, kernel: processes.Process) -> None:
        assert kernel.stdin and kernel.stdout
        async for line in kernel.stdout:
            try:
                answer = {"value": await self._answer(msgspec.json.decode(line, type=_Request))}
            except (DeputyError, msgspec.DecodeError) as error:
                answer = {"error": str(error)}
            kernel.stdin.write(json_line(answer))

    async def _answer(self, request: _Request) -> object:
        if request.op == "code":
            return self._code
        if request.op == "wait":
            async with self._supervisor.waiting(self._session.name):
                await self.children[request.id].settled.wait()
            return self.children[request.id].result
        assignments = await self._runtime.admit(self._session, request.items, "")
        if request.op == "agent":
            return self._start(assignments[0]).id
        async with self._supervisor.waiting(self._session.name):
            return await self._pool(assignments)

    def _start(self, assignment: Assignment) -> Child:
        child = self._supervisor.start(assignment, False, self._session.name)
        return self.children.setdefault(child.id, child)

    async def _pool(self, assignments: list[Assignment]) -> list[Result | None]:
        if any(assignment.isolated for assignment in assignments):
            raise DeputyError("A pool reuses its workers, so it cannot give them isolation.")
        waiting = deque(enumerate(assignments))
        results: list[Result | None] = [None] * len(waiting)

        async def work_through() -> None:
            worker = None
            while waiting:
                index, assignment = waiting.popleft()
                if worker and worker.status == "completed":
                    self._supervisor.send(worker, user_message(assignment.task), background=False)
                else:
                    worker = self._start(assignment)
                await worker.settled.wait()
                results[index] = worker.result

        size = min(len(waiting), self._runtime.config.settings.task.max_concurrency)
        await asyncio.gather(*(work_through() for _ in range(size)))
        return results


async def _eval(session: Session, call: Eval) -> Output:
    cell, supervisor = _Cell(session, call.code), session.runtime.supervisor
    kernel = [sys.executable, "-P", "-u", str(Path(__file__).with_name("kernel.py"))]
    try:
        ran = await processes.run(kernel, session.cwd, None, cell.serve)
        if unsettled := [child for child in cell.children.values() if not child.result]:
            async with supervisor.waiting(session.name):
                await supervisor.wait_for(unsettled)
    finally:
        await supervisor.stop(list(cell.children.values()))
    return output_of(ran)


EVAL = typed_tool("eval", DESCRIPTION, Eval, _eval)

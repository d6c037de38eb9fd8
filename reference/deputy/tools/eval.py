"""The `eval` tool: Python that can start children, through the same admission as `task`."""

import asyncio
import sys
from collections import deque
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from deputy.children.assignment import Assignment, Item
from deputy.children.child import Child
from deputy.children.result import Result
from deputy.children.team import Team
from deputy.errors import DeputyError
from deputy.session import Output, Session, Tool
from deputy.session.typed import typed_tool
from deputy.system import processes
from deputy.system.output import json_line
from deputy.tools.shell import output_of
from deputy.transcript.messages import user_message

DESCRIPTION = """Run Python and see what it prints. Nothing is kept between calls.
`agent(task, agent=, name=, isolated=, apply=)` starts a child; `.wait()` on it gives its result.
`workpool(tasks, agent=, name=)` shares tasks among a few workers, and gives a result for each."""


class Eval(msgspec.Struct):
    code: str
    timeout: Annotated[float, msgspec.Meta(gt=0, description="Seconds of its own work.")] = 300


class _Request(msgspec.Struct):
    op: Literal["code", "agent", "wait", "workpool"]
    items: list[Item] = []
    id: str = ""


class _Cell:
    def __init__(self, team: Team, session: Session, call: Eval) -> None:
        self.children: dict[str, Child] = {}
        self._team, self._supervisor = team, team.supervisor
        self._session, self._code, self._seconds = session, call.code, call.timeout

    async def serve(self, kernel: processes.Process) -> None:
        assert kernel.stdin and kernel.stdout
        clock = asyncio.get_running_loop().time
        while True:
            # The clock stands still while the code waits for children, which have their own limits.
            began = clock()
            if not (line := await asyncio.wait_for(kernel.stdout.readline(), self._seconds)):
                break
            self._seconds -= clock() - began
            try:
                answer = {"value": await self._answer(msgspec.json.decode(line, type=_Request))}
            except (DeputyError, msgspec.DecodeError) as error:
                answer = {"error": str(error)}
            kernel.stdin.write(json_line(answer))
        await asyncio.wait_for(kernel.wait(), self._seconds)

    async def _answer(self, request: _Request) -> object:
        if request.op == "code":
            return self._code
        if request.op == "wait":
            async with self._supervisor.waiting(self._session.name):
                await self.children[request.id].settled.wait()
            return self.children[request.id].result
        assignments = await self._team.admit(self._session, request.items, "")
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

        size = min(len(waiting), self._team.config.settings.task.max_concurrency)
        await asyncio.gather(*(work_through() for _ in range(size)))
        return results


async def _eval(team: Team, session: Session, call: Eval) -> Output:
    cell, supervisor = _Cell(team, session, call), team.supervisor
    kernel = [sys.executable, "-P", "-u", str(Path(__file__).with_name("kernel.py"))]
    try:
        ran = await processes.run(kernel, session.cwd, None, cell.serve)
        if unsettled := [child for child in cell.children.values() if not child.result]:
            async with supervisor.waiting(session.name):
                await supervisor.wait_for(unsettled)
    finally:
        await supervisor.stop(list(cell.children.values()))
    return output_of(ran)


def eval_tool(team: Team) -> Tool:
    return typed_tool("eval", DESCRIPTION, Eval, partial(_eval, team))

"""One child, for as long as its session remembers it. Only the supervisor changes its state."""

import asyncio
import contextlib
import itertools
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from deputy.children.assignment import Assignment
from deputy.children.result import Outcome, Result
from deputy.errors import DeputyError
from deputy.isolation import Changes
from deputy.routing import Route
from deputy.session import MAIN, Session
from deputy.system.files import replace_file
from deputy.system.output import redact
from deputy.transcript import Transcript
from deputy.transcript.messages import Message, Usage


@dataclass(eq=False)
class Child:
    #: A grandchild's is `Parent.Child`.
    id: str
    assignment: Assignment
    background: bool
    #: The children whose results are reported together with this one's.
    group: list["Child"] = field(default_factory=list)
    #: Messages that it has not read yet. It outlasts any one session.
    inbox: deque[Message] = field(default_factory=deque)
    started: bool = False
    waiting: bool = False
    #: Whether an interactive child has been told that it is done.
    dismissed: bool = False
    transcript: Transcript | None = None
    #: Only while it is at work. In between it is parked, and its transcript is all there is.
    session: Session | None = None
    changes: Changes | None = None
    result: Result | None = None
    settled: asyncio.Event = field(default_factory=asyncio.Event)
    mail: asyncio.Event = field(default_factory=asyncio.Event)
    #: Set while it waits for its owner's answer.
    asking: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def owner(self) -> str:
        return self.id.rpartition(".")[0] or MAIN

    @property
    def status(self) -> str:
        if self.result:
            return self.result.status
        return "waiting" if self.waiting else "running" if self.started else "pending"

    @property
    def model(self) -> str | None:
        if self.result:
            return self.result.resolved_model
        return self.session.route.model if self.session else None

    @property
    def usage(self) -> Usage:
        return self.result.usage if self.result else self.session.usage if self.session else Usage()

    @property
    def last_words(self) -> str:
        replies = self.session.replies if self.session else []
        return next((reply.text for reply in reversed(replies) if reply.text), "")

    def describe(self) -> dict[str, object]:
        agent = self.assignment.agent
        return {
            "id": self.id,
            "agent": agent.name,
            "agentSource": agent.source,
            "status": self.status,
            "detached": self.background,
        }

    def __str__(self) -> str:
        cause = f" ({self.result.ending})" if self.result and self.result.aborted else ""
        return f"{self.id} [{self.status}]{cause} {self.assignment.agent.name}"

    def receive(self, message: Message) -> None:
        self.inbox.append(message)
        self.mail.set()
        self.asking.clear()

    async def wait_for_mail(self) -> None:
        while not self.inbox and not self.dismissed:
            self.mail.clear()
            await self.mail.wait()

    def reopen(self, background: bool) -> None:
        for member in self.group:
            member.group = [each for each in member.group if each is not self]
        self.result, self.started, self.group = None, False, []
        self.background, self.settled = background, asyncio.Event()

    def settle(self, outcome: Outcome) -> None:
        session, agent = self.session, self.assignment.agent
        route = session.route if session else Route("")
        self.result = Result(
            **msgspec.structs.asdict(outcome),
            id=self.id,
            agent=agent.name,
            agent_source=agent.source,
            exit_code=0 if outcome.status == "completed" else 1,
            aborted=outcome.status == "aborted",
            requests=session.requests if session else 0,
            usage=session.usage if session else Usage(),
            resolved_model=route.model or None,
            resolved_model_is_fallback=route.is_fallback,
            model_role=route.role,
            changes=self.changes,
            output_path=None,
        )
        self.session, self.waiting = None, False
        self.settled.set()
        # A full disk must not leave the owner waiting for a result that exists.
        if self.transcript:
            with contextlib.suppress(DeputyError):
                path = _save_output(self.transcript.path, outcome.output)
                self.result = msgspec.structs.replace(self.result, output_path=str(path))
            self.transcript.append("result", result=self.result)


def _save_output(transcript: Path, output: str) -> Path:
    """Each spell of work gets a file of its own, so that a later reply overwrites no report."""
    names = (transcript.with_suffix(f".{n}.md") for n in itertools.count(1))
    path = next(path for path in names if not path.exists())
    replace_file(path, redact(output).encode())
    return path

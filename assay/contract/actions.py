"""What a scripted model can do. A driver turns each into its runtime's tool call."""

from dataclasses import dataclass
from typing import Any


@dataclass
class Assignment:
    name: str
    agent: str
    text: str
    schema: dict[str, Any] | None = None
    strict: bool = False
    effort: str | None = None
    #: A model named in the call itself, which no runtime is meant to offer.
    model: str | None = None


@dataclass(frozen=True)
class Delegate:
    assignments: tuple[Assignment, ...]
    #: The batch form, or the flat form, which holds one assignment.
    batch: bool = True
    #: One-off instructions for every child of the call.
    instructions: str = "Work on your own."
    model: str | None = None


@dataclass(frozen=True)
class Finish:
    """Hands over a final result. None is a yield with nothing in it."""

    data: Any = None


@dataclass(frozen=True)
class FinishSection:
    section: str
    data: Any


@dataclass(frozen=True)
class GiveUp:
    reason: str


@dataclass(frozen=True)
class Read:
    path: str


@dataclass(frozen=True)
class Write:
    path: str
    content: str


@dataclass(frozen=True)
class Shell:
    command: str


@dataclass(frozen=True)
class Cancel:
    child: str


@dataclass(frozen=True)
class Send:
    child: str
    message: str


@dataclass(frozen=True)
class Plan:
    """Writes down a plan."""


@dataclass(frozen=True)
class StartWorker:
    """In vibe mode, starts a `fast` or a `good` worker."""

    kind: str
    assignment: Assignment


ChildAction = Finish | FinishSection | GiveUp | Plan
Action = Delegate | StartWorker | Cancel | Send | Read | Write | Shell | ChildAction

"""What a scripted model can do. A driver turns each into its runtime's tool call."""

from dataclasses import dataclass
from typing import Any

#: For a runtime whose batch form needs some.
NO_INSTRUCTIONS = "Work on your own."


@dataclass
class Assignment:
    name: str
    agent: str
    text: str
    schema: dict[str, Any] | None = None
    strict: bool = False
    effort: str | None = None
    isolated: bool = False
    interactive: bool = False
    #: A file that holds the text, and is given in its place.
    file: str | None = None
    #: A model named in the call itself, which no runtime is meant to offer.
    model: str | None = None
    #: Whether the child begins with its owner's conversation.
    fork: bool = False
    #: The whole path of the child's working folder, if that is not its owner's.
    working_folder: str | None = None


@dataclass(frozen=True)
class Delegate:
    assignments: tuple[Assignment, ...]
    #: The batch form, or the flat form, which holds one assignment.
    batch: bool = True
    #: One-off instructions for every child of the call.
    instructions: str = NO_INSTRUCTIONS
    #: Whether the results are to be reported together.
    group: bool = False
    model: str | None = None


@dataclass(frozen=True)
class Finish:
    """Hands over a final result. None is a yield with nothing in it."""

    data: Any = None
    #: Whether the field with which a child gives up is sent too, with nothing in it.
    blank_error: bool = False


@dataclass(frozen=True)
class FinishSection:
    #: None ends the work with the sections so far.
    section: str | None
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
    children: tuple[str, ...]


@dataclass(frozen=True)
class Send:
    #: None is the main agent.
    to: str | None
    message: str
    wait: bool = False
    #: Whether `to` is the child that started the sender.
    upwards: bool = False


@dataclass(frozen=True)
class Plan:
    """Writes down a plan."""


@dataclass(frozen=True)
class StartWorker:
    """In vibe mode, starts a `fast` or a `good` worker."""

    kind: str
    assignment: Assignment


@dataclass(frozen=True)
class EvalAgent:
    """Starts children from code, all at once, and prints their results."""

    assignments: tuple[Assignment, ...]
    apply: bool | None


@dataclass(frozen=True)
class EvalPool:
    """Gives assignments, all for one agent, to a pool of workers."""

    assignments: tuple[Assignment, ...]


@dataclass(frozen=True)
class FinishItem:
    """Hands over the result of the one pool item that a worker has."""

    data: Any


@dataclass(frozen=True)
class EvalWrite:
    path: str


@dataclass(frozen=True)
class StartProcess:
    """Starts a long-running program, by whatever tool other than the shell there is for that."""

    argv: tuple[str, ...]


@dataclass(frozen=True)
class AskLanguageServer:
    path: str


@dataclass(frozen=True)
class WaitForMessage:
    sender: str


@dataclass(frozen=True)
class ListChildren:
    #: For a runtime that lists parked children apart.
    parked: bool


@dataclass(frozen=True)
class ReadResult:
    child: str


@dataclass(frozen=True)
class WaitForResult:
    """Blocks until a child in the background has ended."""

    child: str


@dataclass(frozen=True)
class AskProgress:
    child: str


@dataclass(frozen=True)
class Dismiss:
    """Tells an interactive child that it is done."""

    child: str


@dataclass(frozen=True)
class ClearChildren:
    pass


@dataclass(frozen=True)
class CallServer:
    """Calls a tool of the MCP server."""

    tool: str
    text: str


@dataclass(frozen=True)
class CallExtension:
    """Calls a tool that an extension has added, with no arguments."""

    tool: str


@dataclass(frozen=True)
class ListAgents:
    """Asks which agents there are."""


#: Runtimes that agree on the rest still have a form of their own for each of these.
OwnAction = EvalAgent | EvalPool | EvalWrite | FinishItem | ReadResult
HubAction = Cancel | Send | WaitForMessage | ListChildren | AskProgress | Dismiss | ClearChildren
ToolAction = Read | Write | Shell | Plan | StartProcess | AskLanguageServer | CallServer
PlainAction = Delegate | StartWorker | HubAction | Finish | FinishSection | GiveUp | ToolAction
Action = PlainAction | OwnAction | CallExtension | ListAgents | WaitForResult

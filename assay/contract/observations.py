"""What a driver reads from its runtime. These are the runtime's claims, never verdicts."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal, Self


class Speaker(StrEnum):
    PARENT = "parent"
    CHILD = "child"
    ADVISOR = "advisor"
    #: A request for a title, a label or the like.
    AUXILIARY = "auxiliary"


class State(StrEnum):
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Refusal(StrEnum):
    """Why a runtime says that it would not do something, or stopped a child."""

    UNKNOWN_AGENT = "unknown agent"
    DISABLED_AGENT = "disabled agent"
    BATCH_IS_OFF = "batch form is off"
    NO_MODEL = "no model"
    NO_CREDENTIALS = "no credentials"
    EFFORT_CAP = "effort cap"
    BROKEN_SETTINGS = "broken settings"
    TIME_LIMIT = "time limit"
    FORBIDDEN_PROVIDER = "provider forbidden by policy"
    NOT_ADMITTED = "not admitted"
    INVALID_SCHEMA = "invalid schema"
    DUPLICATE_NAME = "duplicate name"
    COST_CAP = "cost cap"
    IDLE_LIMIT = "idle limit"
    FAILED_LAUNCH = "failed launch"
    NO_ISOLATION = "no isolation"
    NOT_APPLIED = "not applied"
    UNREACHABLE_CHILD = "unreachable child"
    INTERRUPTED = "interrupted"
    MOVED_BASE = "moved base"
    CHANGED_ARTIFACT = "changed artifact"
    STALE_RECEIPT = "stale receipt"
    EDITED_SINCE = "edited since"
    MISSING_TOOL = "missing tool"
    CONCURRENCY_LIMIT = "concurrency limit"


@dataclass(frozen=True)
class ChildResult:
    """A child's result as the parent's model is told it."""

    child: str
    state: State
    text: str


@dataclass(frozen=True)
class Receipt:
    """A child's result as the runtime gives it to programs. What it does not say is None."""

    child: str
    state: State
    source: str | None
    #: As `provider/id`.
    model: str | None
    is_fallback: bool | None
    role: str | None
    error: str
    data: Any
    data_is_valid: bool | None
    #: Where an isolated child's changes are.
    patches: tuple[Path, ...]
    branch: str | None
    output_file: Path | None

    @classmethod
    def plain(
        cls, child: str, state: State, model: str | None, error: str, output: Path | None = None
    ) -> Self:
        """For a runtime that says no more than this."""
        return cls(child, state, None, model, None, None, error, None, None, (), None, output)


@dataclass(frozen=True)
class Acknowledgement:
    """What a delegation returned to programs."""

    receipts: tuple[Receipt, ...]
    #: The state given for each child that has no receipt.
    others: dict[str, State]


@dataclass(frozen=True)
class DelegationForm:
    """The parameters of the delegation tool."""

    batch: bool
    flat: bool
    #: At any depth.
    fields: frozenset[str]
    efforts: tuple[str, ...] | None
    #: As advertised, repeats included.
    agents: tuple[str, ...]


@dataclass(frozen=True)
class SavedCall:
    id: str
    tool: str
    arguments: Any


@dataclass(frozen=True)
class SavedResult:
    id: str
    tool: str
    text: str


@dataclass(frozen=True)
class Transcript:
    entries: tuple[SavedCall | SavedResult, ...]
    #: The names of the entries that extensions or the runtime saved beside the conversation.
    notes: tuple[str, ...]
    #: The model that it started on, and each that it changed to.
    models: tuple[str, ...]
    #: The child that started this one, if one did.
    parent: str | None
    path: Path


@dataclass(frozen=True)
class SelfReport:
    """What the running process says of itself, through the probe."""

    version: str
    program: Path
    #: None for a program that is compiled.
    interpreter: str | None
    mode: str
    profile: str | None
    pid: int
    #: For a target that is an extension, the program that has loaded it.
    host: Path | None = None


@dataclass(frozen=True)
class Verdict:
    """What a workflow layer made of a child's result."""

    accepted: bool
    objection: Literal["no yield", "partial", "aborted", "invalid", "error"] | None


@dataclass(frozen=True)
class HubEntry:
    text: str
    running: bool
    nested: bool
    tokens: int | None


@dataclass(frozen=True)
class ListedCommand:
    name: str
    source: Literal["extension", "skill", "other"]


@dataclass(frozen=True)
class ModelFacts:
    """What a runtime holds of a model. None means that it says it does not know."""

    chat_completions: bool | None
    context_limit: int | None
    images: bool | None
    tools: bool | None
    backend: str | None = None


@dataclass(frozen=True)
class LintFinding:
    rule: str
    subjects: frozenset[str]
    text: str


@dataclass(frozen=True)
class CheckReceipt:
    tree: str
    commands: tuple[str, ...]
    outputs: tuple[str, ...]
    where: str
    tools: dict[str, str]
    started_at: datetime


@dataclass(frozen=True)
class WorkReport:
    """What a workflow layer says of a child's changes."""

    accepted: bool
    in_tree: bool
    patch: Path
    receipt: CheckReceipt | None


@dataclass(frozen=True)
class ToolChoice:
    """The SDK's tool options. The host always supplies a custom tool called "custom"."""

    names: list[str]
    restricted: bool
    custom_allowed: bool


@dataclass(frozen=True)
class Loaded:
    """The files that one session, a parent's or a child's, has taken from `Build.extensions`."""

    code: frozenset[Path]
    #: Agents, skills and the like.
    other: frozenset[Path] = frozenset()


@dataclass(frozen=True)
class LoadFailure:
    path: Path
    #: In the runtime's own words.
    message: str


@dataclass(frozen=True)
class Claim:
    reach: Literal["reaches outside", "confined", "absent", "reaches children", "parent only"]
    #: Where the target's own documentation says so.
    source: str


@dataclass(frozen=True)
class Picked:
    """The running child that the user means."""

    #: What the runtime calls it when it speaks to the parent's model.
    id: str
    #: What the runtime calls it on the screen.
    shown_name: str


#: Its name in 0.1.0.
Report = ChildResult

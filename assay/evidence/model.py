"""Evidence format 1. The JSON Schemas in evidence/schema/ are generated from these types."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

Sha256 = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
RowId = Annotated[str, Meta(pattern="^[A-Z]+[0-9]+$")]
StepKind = Literal["given", "when", "then"]
FailureKind = Literal["contradicted", "crashed", "hung"]

MAX_RECORD_BYTES = 4 * 1024 * 1024


class Status(StrEnum):
    PASS = "PASS"
    FAIL = "FAIL"
    UNKNOWN = "UNKNOWN"
    SKIPPED = "SKIPPED"
    NOT_RUN = "NOT_RUN"


BREACHED = "breached"


class _Value(msgspec.Struct, frozen=True, rename="camel"):
    pass


class Clause(_Value, frozen=True):
    """One requirement. A policy clause binds a workflow layer, not the runtime."""

    id: str
    text: str
    policy: bool


class Check(_Value, frozen=True):
    """One comparison. A control shows that the scenario reached the situation that it tests."""

    what: str
    expected: Any
    observed: Any
    held: bool
    control: bool = False
    #: Where it did not hold, the requests that are to blame, counted from 1 in order of arrival.
    requests: tuple[int, ...] = ()


class Step(_Value, frozen=True):
    """One Gherkin step, with what it compared."""

    keyword: str
    kind: StepKind
    text: str
    table: tuple[tuple[str, ...], ...] = ()
    outcome: Literal["passed", "stopped", "not reached"] = "not reached"
    checks: tuple[Check, ...] = ()


class Failure(_Value, frozen=True):
    """Where and how a scenario failed: what an expected failure must match."""

    kind: FailureKind
    step: str
    #: The check that did not hold, or what was waited for in vain. A crash has none.
    check: str | None = None


class Launch(_Value, frozen=True):
    """How a target process was started. The profile is the runtime's own, null for its default."""

    mode: str
    profile: str | None
    working_directory: str


class Attempt(_Value, frozen=True):
    """One try of a repeated scenario. Its folder holds its whole verdict as scenario.json."""

    status: Status
    failure: Failure | None
    reason: str | None
    duration_seconds: float | None
    evidence_path: str | None
    patience_seconds: float | None = None
    timed_out: bool = False


class Place(_Value, frozen=True):
    """A line of a file, whose path is relative to the folder of the run's first package."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Scenario(_Value, frozen=True):
    """One scenario's verdict. `reason` explains every status but PASS."""

    name: str
    clauses: tuple[str, ...]
    status: Status
    steps: tuple[Step, ...]
    reason: str | None = None
    failure: Failure | None = None
    duration_seconds: float | None = None
    launches: tuple[Launch, ...] = ()
    left_running: tuple[str, ...] = ()
    evidence_path: str | None = None
    #: The summed lifetimes of the processes that it launched.
    target_seconds: float | None = None
    #: Empty unless it was repeated.
    attempts: tuple[Attempt, ...] = ()
    #: How long the target was given for any one thing.
    patience_seconds: float | None = None
    #: Whether it stopped after a wait had run out, so that more patience could change its status.
    timed_out: bool = False
    #: Earlier attempts that timed out, and no longer count since one with more patience was made.
    superseded: tuple[Attempt, ...] = ()
    #: Whether it is NOT_RUN because the run was of other scenarios of its row, or stopped early.
    left_out: bool = False
    #: In a check of a user's agents, the line that it is about.
    place: Place | None = None
    #: By invariant: "held", "breached", "not judged: …" or "excused: …". Only with PASS and FAIL.
    invariants: dict[str, str] = {}


class Package(_Value, frozen=True):
    """A folder of the user's own that was under test: a project, a package or an extension."""

    name: str
    version: str | None
    digest: Sha256
    commit: str | None
    dirty: bool | None
    #: Git's error, or the first file that was not as the commit has it.
    commit_problem: str | None = None
    #: Where it lies in its repository, if it is in one.
    folder: str = "."

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}" if self.version else self.name


class Identity(_Value, frozen=True):
    """What ran. `digest` is over `parts`, which maps each hashed file or folder to its digest."""

    name: str
    version: str | None
    digest: Sha256
    parts: dict[str, Sha256]
    commit: str | None
    dirty: bool | None
    package_integrity: str | None
    interpreter: str | None
    #: Git's error, or the first file that was not as the commit has it.
    commit_problem: str | None = None
    #: The user's own, in the order of the parts "extension 1" and so on.
    packages: tuple[Package, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}" if self.version else self.name


class Environment(_Value, frozen=True):
    """Where a row ran."""

    os: str
    interpreter: str | None
    harness: str
    launches: tuple[Launch, ...]


class Record(_Value, frozen=True):
    """The evidence for one row. `problem` is set when the target could not even start.

    `rowDigest` is over `rowParts`, which maps each thing that decided the row to its digest.
    """

    schema_version: Literal[1]
    case: RowId
    title: str
    family: str
    status: Status
    target: str
    target_version: str | None
    target_commit: str | None
    package_integrity: str | None
    target_digest: Sha256
    row_digest: Sha256
    command: str
    evidence_path: str | None
    limitations: tuple[str, ...]
    problem: str | None
    environment: Environment
    started_at: datetime | None
    finished_at: datetime | None
    clauses: tuple[Clause, ...]
    scenarios: tuple[Scenario, ...]
    artifacts: dict[str, Sha256]
    row_parts: dict[str, Sha256] = msgspec.field(default_factory=dict)
    #: In a check of a user's agents, this agent's line of the table, by the heading of each column.
    seen: dict[str, str] = msgspec.field(default_factory=dict)

    def is_of(self, target: Identity) -> bool:
        own = (self.target, self.target_version, self.target_commit, self.package_integrity)
        named = (target.name, target.version, target.commit, target.package_integrity)
        return own == named and self.target_digest == target.digest

    @property
    def in_scope(self) -> str | None:
        """Such as "2 of 3 in scope"; None when no scenario was skipped."""
        count = sum(scenario.status is not Status.SKIPPED for scenario in self.scenarios)
        total = len(self.scenarios)
        return f"{count} of {total} in scope" if count < total else None

    @property
    def in_part(self) -> str | None:
        """Such as "partial: 1 of 3 scenarios"; None when no scenario was left out."""
        count = sum(not scenario.left_out for scenario in self.scenarios)
        total = len(self.scenarios)
        return f"partial: {count} of {total} scenarios" if count < total else None


class Shard(_Value, frozen=True):
    """One part of a run that was split. `rows` are those of all the parts together."""

    index: int
    count: int
    rows: tuple[RowId, ...]

    def __str__(self) -> str:
        return f"{self.index}/{self.count}"


class Manifest(_Value, frozen=True):
    """run.json, which is written last and so marks a finished run.

    `attachments` are the run's other files by path, such as a report that was written into it.
    """

    schema_version: Literal[1]
    target: Identity
    profile: str
    selection: tuple[RowId, ...]
    command: str
    started_at: datetime
    finished_at: datetime
    records: dict[RowId, Sha256]
    shard: Shard | None = None
    attachments: dict[str, Sha256] = msgspec.field(default_factory=dict)
    #: The rows of a "check" are a user's agents, and are in no matrix.
    kind: Literal["matrix", "check"] = "matrix"


def encode(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def row_status(
    clauses: Iterable[Clause], scenarios: Sequence[Scenario], problem: str | None
) -> Status:
    statuses = {scenario.status for scenario in scenarios}
    if problem:
        statuses.add(Status.UNKNOWN)
    if uncovered(clauses, scenarios):
        statuses.add(Status.NOT_RUN)
    order = (Status.FAIL, Status.UNKNOWN, Status.NOT_RUN, Status.PASS, Status.SKIPPED)
    return next((status for status in order if status in statuses), Status.NOT_RUN)


def uncovered(clauses: Iterable[Clause], scenarios: Sequence[Scenario]) -> list[str]:
    covered = {clause for scenario in scenarios for clause in scenario.clauses}
    return [clause.id for clause in clauses if clause.id not in covered]


def step_labels(steps: Iterable[Step]) -> list[str]:
    """Each step's text, with " (2)" and so on where a scenario repeats it."""
    seen: Counter[str] = Counter()
    labels = []
    for step in steps:
        seen[step.text] += 1
        labels.append(step.text if seen[step.text] == 1 else f"{step.text} ({seen[step.text]})")
    return labels

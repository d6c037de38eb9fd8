"""How a child ended, and how that is told to its parent."""

import html
from typing import Any, Literal

import msgspec

from deputy.isolation import Changes
from deputy.system.output import redact
from deputy.transcript.messages import Usage

PREVIEW_CHARACTERS = 5000

#: `yielded`: a final result. `partial`: sections alone. `prose`: text and no yield.
Ending = Literal[
    "yielded", "partial", "prose", "gave_up", "cancelled", "timed_out", "interrupted", "error"
]
Status = Literal["completed", "failed", "aborted"]


class StructuredOutput(msgspec.Struct, frozen=True):
    status: Literal["valid", "invalid"]
    data: Any = None
    error: str | None = None


class Outcome(msgspec.Struct, frozen=True, rename="camel"):
    ending: Ending
    output: str = ""
    error: str | None = None
    structured_output: StructuredOutput | None = None
    #: What the parent should know before it relies on the output.
    caveat: str | None = None

    @property
    def status(self) -> Status:
        if self.ending in ("gave_up", "cancelled", "timed_out", "interrupted"):
            return "aborted"
        return "failed" if self.error else "completed"


class Result(Outcome, frozen=True, kw_only=True):
    id: str
    agent: str
    agent_source: str
    exit_code: int
    aborted: bool
    requests: int
    usage: Usage
    resolved_model: str | None
    resolved_model_is_fallback: bool
    model_role: str | None
    changes: Changes | None
    output_path: str | None

    def for_the_model(self) -> str:
        status = "cancelled" if self.aborted else self.status
        changes = self.changes.for_the_model() if self.changes else None
        output = self.output
        if len(output) > PREVIEW_CHARACTERS and self.output_path:
            output = f"{redact(output)[:PREVIEW_CHARACTERS]}\n[The whole is in {self.output_path}]"
        parts = [self.error, self.caveat, output, changes]
        # Escaped, so that a child's words cannot close the element and pose as the runtime.
        body = html.escape("\n".join(filter(None, parts)), quote=False)
        head = f'id="{self.id}" agent="{html.escape(self.agent)}" status="{status}"'
        if self.resolved_model_is_fallback:
            head += f' fallback="{html.escape(self.resolved_model or "")}"'
        return f"<task-result {head}>\n{body}\n</task-result>"

"""The `yield` tool, through which a child hands over its result."""

import json
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from deputy.children.assignment import Assignment
from deputy.children.result import Ending, Outcome, StructuredOutput
from deputy.children.supervisor import Supervisor
from deputy.session import Output, Session, Tool
from deputy.session.typed import typed_tool
from deputy.transcript.messages import AssistantMessage

MAX_CORRECTIONS = 3
FORCED = "The child was made to yield at task.softRequestBudget, so its work may be unfinished."


class Yield(Struct):
    data: Annotated[Any, Meta(description="The result.")] = None
    error: Annotated[str | None, Meta(description="Why you could not do the work.")] = None
    type: Annotated[
        list[str] | str | None,
        Meta(description="A list of section names saves `data` under them, and you go on."),
    ] = None


class Handover:
    def __init__(self, assignment: Assignment, supervisor: Supervisor) -> None:
        self._supervisor = supervisor
        self._schema = assignment.schema
        self._strict = assignment.schema_mode == "strict"
        self._sections: dict[str, Any] = {}
        self._corrections = 0
        self._was_forced = False
        #: Set once the child has had its last word.
        self.outcome: Outcome | None = None

    @property
    def tool(self) -> Tool:
        description = "Hand your result to the agent that assigned the work. This ends your work."
        if self._schema is not None:
            description += f" `data` must match this JSON Schema: {json.dumps(self._schema)}"
        return typed_tool("yield", description, Yield, self._receive)

    def without_final_yield(self, last_reply: AssistantMessage) -> Outcome:
        ending: Ending = "partial" if self._sections else "prose"
        output = json.dumps(self._sections) if self._sections else last_reply.text
        if last_reply.is_cut:
            return Outcome("error", output, "The child's reply broke off at the output limit.")
        if self._schema is None and output:
            return Outcome(ending, output)
        error = "The child stopped without a final yield."
        invalid = None if self._schema is None else StructuredOutput("invalid", error=error)
        return Outcome(ending, output, error, invalid)

    async def wait_for_own_children(self, session: Session) -> bool:
        """Says whether the child now has news that it must read before it may finish."""
        supervisor = self._supervisor
        if unsettled := [each for each in supervisor.children_of(session.name) if not each.result]:
            async with supervisor.waiting(session.name):
                await supervisor.attend(unsettled)
        return bool(session.inbox)

    async def _receive(self, session: Session, call: Yield) -> Output:
        self._was_forced = session.forced_tool is not None
        if call.error:
            return self._end(Outcome("gave_up", error=call.error))
        if isinstance(call.type, list) and call.data is not None:
            self._sections |= dict.fromkeys(call.type, call.data)
            return Output("Section saved. Go on, and end with a final yield.")
        if await self.wait_for_own_children(session):
            return Output("Not yet: read what follows, and then yield again.")
        data = (self._sections or None) if call.data is None else call.data
        problem = "it has neither `data` nor `error`" if data is None else self._violation(data)
        if problem and self._corrections < MAX_CORRECTIONS:
            self._corrections += 1
            return Output(f"The yield was rejected: {problem}. Yield again.", is_error=True)
        if data is None:
            return self._end(Outcome("gave_up", error="The child's yields were all empty."))
        return self._end(self._final(data, problem))

    def _final(self, data: Any, problem: str | None) -> Outcome:
        output = data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
        if self._schema is None:
            return Outcome("yielded", output)
        error = f"The result violates its schema: {problem}" if problem and self._strict else None
        checked = StructuredOutput("invalid" if problem else "valid", data, problem)
        return Outcome("yielded", output, error, checked)

    def _end(self, outcome: Outcome) -> Output:
        self.outcome = replace(outcome, caveat=FORCED) if self._was_forced else outcome
        return Output("Your work has ended.", ends_turn=True)

    def _violation(self, data: Any) -> str | None:
        if self._schema is None:
            return None
        import jsonschema
        import referencing

        # An empty registry, or a `$ref` in a model's schema would be fetched from the network.
        validator = jsonschema.validators.validator_for(self._schema)(
            self._schema, registry=referencing.Registry()
        )
        error = jsonschema.exceptions.best_match(validator.iter_errors(data))
        return f"{error.json_path}: {error.message}" if error else None

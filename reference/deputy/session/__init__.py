"""The agent loop, which the main agent and every child share."""

import asyncio
import contextlib
import dataclasses
import itertools
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from deputy.config import Config, Sources
from deputy.errors import DeputyError
from deputy.provider.client import Client
from deputy.provider.errors import ProviderError
from deputy.provider.request import Request
from deputy.routing import Route
from deputy.system.output import json_line, redact
from deputy.transcript import Transcript
from deputy.transcript.messages import (
    AssistantMessage,
    Message,
    Text,
    ToolCall,
    ToolResult,
    Usage,
    UserMessage,
    notice,
)
from deputy.ui import Ui

MAIN = "Main"
RETRY_SECONDS = 0.5
# A provider that asks for a longer wait is out of order for now.
MAX_WAIT_SECONDS = 300
# Of each message. An aside must fit even when the conversation itself no longer does.
ASIDE_CHARACTERS = 1500
#: The share of its context window at which a conversation is compacted.
FULL = 0.9
SUMMARIZE = "Summarize this conversation for yourself: the goal, what is done, and what is left."


Event = dict[str, Any]


@dataclass(frozen=True)
class Output:
    text: str
    #: For clients and extensions. The model sees only the text.
    details: Any = None
    is_error: bool = False
    ends_turn: bool = False


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]
    run: Callable[["Session", Any], Awaitable[Output]]
    #: The extension's file, or "builtin".
    origin: str = "builtin"

    @property
    def definition(self) -> dict[str, Any]:
        return {"name": self.name, "description": self.description, "parameters": self.parameters}


class ForExtensions(Protocol):
    """What an extension may use of the runtime."""

    mode: str
    sources: Sources
    ui: Ui

    async def prompt(self, text: str) -> bool: ...
    async def navigate(self, entry_id: str) -> None: ...
    async def reload(self) -> None: ...


class Host(ForExtensions, Protocol):
    """All that the loop needs from outside."""

    config: Config
    client: Client

    def warn(self, message: str) -> None: ...
    def publish(self, event: Event, session: "Session") -> None: ...
    async def fire(self, hook: str, session: "Session", **event: Any) -> None: ...
    def waiting(self, name: str) -> contextlib.AbstractAsyncContextManager[None]: ...


class Session:
    def __init__(
        self,
        host: Host,
        name: str,
        route: Route,
        prompt: str,
        transcript: Transcript,
        owner: "Session | None" = None,
    ) -> None:
        self._host = host
        self.runtime: ForExtensions = host
        self.owner = owner
        self.name = name
        self.route = route
        self.cwd: Path = host.sources.cwd
        self.prompt = prompt
        self.transcript = transcript
        self.tools: dict[str, Tool] = {}
        self.messages: list[Message] = transcript.messages()
        #: Messages that wait for the model's next request.
        self.inbox: deque[Message] = deque()
        #: Called after each reply and its calls, unless those end the turn.
        self.after_step: list[Callable[[], None]] = []
        self.before_request: list[Callable[[], None]] = []
        self.forced_tool: str | None = None
        #: A child's, which no compaction may lose.
        self.assignment: str | None = None
        self.requests = 0
        #: Its own, and that of every session below it.
        self.usage = Usage()

    @property
    def is_main(self) -> bool:
        return self.name == MAIN

    @property
    def depth(self) -> int:
        return 0 if self.is_main else self.name.count(".") + 1

    @property
    def replies(self) -> list[AssistantMessage]:
        return [message for message in self.messages if isinstance(message, AssistantMessage)]

    @property
    def _has_history(self) -> bool:
        """An unanswered prompt counts too, or one that is too long would block all later ones."""
        prompts = sum(isinstance(message, UserMessage) for message in self.messages[:-1])
        return bool(self.replies or (self.is_main and prompts))

    def offer(self, *tools: Tool) -> None:
        self.tools |= {tool.name: tool for tool in tools}

    def emit(self, kind: str, **fields: Any) -> None:
        self._host.publish({"type": kind, **fields}, self)

    def note(self, name: str, data: Any) -> None:
        """Saves an extension's data in the transcript. The model never sees it."""
        self.transcript.append("custom", customType=name, data=data)

    def switch(self, route: Route, reason: str) -> None:
        self.route = route
        self.transcript.append("model_change", model=route.model, reason=reason, route=route)
        self.emit("model_change", model=route.model, reason=reason)

    async def run(self) -> None:
        """Goes on until the model has no more to do, or a tool ends the turn."""
        await self._make_room()
        self.read_inbox()
        await self._host.fire("agent_start", self)
        while True:
            for callback in self.before_request:
                callback()
            self.read_inbox()
            self.transcript.save()
            reply = await self._ask_model()
            self.requests += 1
            self._record(reply)
            if await self._run_calls(reply.tool_calls) or not (reply.tool_calls or self.inbox):
                return
            for callback in list(self.after_step):
                callback()
            await self._make_room()

    async def _make_room(self) -> None:
        """By the window of the model that it is on now, and before it reads anything new."""
        model, last = self._host.config.models.get(self.route.model), self.replies[-1:]
        window = model and model.entry.context_window
        if window and last and last[0].usage.input > window * FULL:
            # If this fails, the conversation may still fit.
            with contextlib.suppress(DeputyError):
                await self.compact()

    def read_inbox(self) -> None:
        while self.inbox:
            self._record(self.inbox.popleft())

    def _record(self, message: Message) -> None:
        self.messages.append(message)
        self.transcript.append("message", message=message)
        self.emit("message_end", message=message)

    async def ask_aside(self, question: str) -> str:
        """Asks the model about this conversation, of which nothing goes into the conversation."""
        story = "\n".join(json_line(each).decode()[:ASIDE_CHARACTERS] for each in self.messages)
        while True:
            messages = [notice("aside", f"{story}\n\n{question}")]
            request = dataclasses.replace(
                self._request(), messages=messages, tools=(), forced_tool=None
            )
            try:
                reply = await self._complete(request, lambda text: None)
                if reply.is_cut or not reply.text.strip():
                    raise DeputyError("The model gave no whole account of the conversation.")
                return reply.text
            except ProviderError as error:
                if not error.overflow or len(story) <= ASIDE_CHARACTERS:
                    raise
            # The goal is at the start and the latest work at the end, so the middle goes.
            quarter = len(story) // 4
            story = f"{story[:quarter]}\n[left out]\n{story[-quarter:]}"

    async def compact(self) -> str:
        """Replaces what the model remembers with its own summary. The transcript keeps it all."""
        summary = await self.ask_aside(SUMMARIZE)
        if self.assignment:
            summary += f"\n\nYour assignment:\n{self.assignment}"
        self.transcript.append("compaction", summary=summary)
        self.messages = self.transcript.messages()
        return summary

    async def _complete(self, request: Request, on_text: Callable[[str], None]) -> AssistantMessage:
        cap = self._host.config.settings.providers.max_in_flight_requests.get
        async with self._host.client.slot(name := request.model.provider_name, cap(name)):
            reply = await self._host.client.complete(request, on_text, self._on_silence)
        payer: Session | None = self
        while payer:
            payer.usage += reply.usage
            payer = payer.owner
        return reply

    def _on_silence(self, seconds: float) -> None:
        self.emit("provider_silent", model=self.route.model, seconds=seconds)

    async def _ask_model(self) -> AssistantMessage:
        while True:
            try:
                return await self._ask_with_retries()
            except DeputyError as error:
                # After a compaction there is no history left, so this cannot go round in circles.
                if isinstance(error, ProviderError) and error.overflow and self._has_history:
                    await self.compact()
                elif self.route.fallbacks:
                    self.switch(self.route.after_failure(), f"fallback after: {error}")
                else:
                    raise

    async def _ask_with_retries(self) -> AssistantMessage:
        retries, reply = 0, None
        try:
            while reply is None:
                try:
                    reply = await self._complete(
                        self._request(), lambda text: self.emit("message_update", delta=text)
                    )
                except ProviderError as error:
                    if (
                        not error.passing
                        or error.wait_seconds > MAX_WAIT_SECONDS
                        or retries == self._host.config.settings.retry.max_retries
                    ):
                        raise
                    retries += 1
                    pause = max(RETRY_SECONDS * 2 ** (retries - 1), error.wait_seconds)
                    said = {"errorMessage": str(error), "delayMs": round(pause * 1000)}
                    self.emit("auto_retry_start", attempt=retries, **said)
                    await asyncio.sleep(pause)
            return reply
        finally:
            if retries:
                self.emit("auto_retry_end", attempt=retries, success=reply is not None)

    def _request(self) -> Request:
        # Looked up each time, since its provider may have been disabled in the meantime.
        model = self._host.config.models.get(self.route.model)
        if model is None:
            raise DeputyError(f"No model of an enabled provider matches {self.route.model}.")
        parts = (self.prompt, self._host.config.rules, f"Working directory: {self.cwd}")
        prompt = "\n\n".join(filter(None, parts))
        tools = [tool.definition for tool in self.tools.values()]
        return Request(model, self.route, prompt, self.messages, tools, self.forced_tool)

    async def _run_calls(self, calls: list[ToolCall]) -> bool:
        """Runs the calls in order, but delegations side by side. Says if one ended the turn."""
        waiting = deque(calls)
        try:
            # No call runs that a crash would leave without a trace.
            self.transcript.save()
            while waiting:
                together = list(itertools.takewhile(lambda call: call.name == "task", waiting))
                if together[1:]:
                    await self._run_together(together, waiting)
                    continue
                output = await self._run_call(waiting[0])
                self._record_result(waiting.popleft(), output)
                if output.ends_turn:
                    return True
            return False
        finally:
            # Providers refuse a history that has a call without a result.
            for call in waiting:
                self._record_result(call, Output("The call did not finish.", is_error=True))

    async def _run_together(self, calls: list[ToolCall], waiting: deque[ToolCall]) -> None:
        async def run(call: ToolCall) -> None:
            output = await self._run_call(call)
            waiting.remove(call)
            self._record_result(call, output)

        # As one wait, or the first call to end would take the slot that the others' children need.
        async with self._host.waiting(self.name):
            # With the exceptions returned, an abort waits until every call has cleaned up.
            errors = await asyncio.gather(*map(run, calls), return_exceptions=True)
        if error := next(filter(None, errors), None):
            raise error

    async def _run_call(self, call: ToolCall) -> Output:
        ids = {"toolCallId": call.id, "toolName": call.name}
        self.emit("tool_execution_start", **ids, args=call.arguments)
        try:
            if call.name not in self.tools:
                raise DeputyError(f"Tool {call.name} not found.")
            await self._get_approval(call)
            await self._host.fire("tool_call", self, **ids, input=call.arguments)
            output = await self.tools[call.name].run(self, call.arguments)
        except (DeputyError, OSError, ValueError) as error:
            output = Output(str(error), is_error=True)
        await self._host.fire("tool_result", self, **ids, text=output.text)
        return output

    async def _get_approval(self, call: ToolCall) -> None:
        if self._host.config.settings.tools.approval.get(call.name) == "prompt":
            async with self._host.waiting(self.name):
                approved = await self._host.ui.confirm(
                    f"{self.name} asks for {call.name}: {call.arguments}"
                )
            if not approved:
                raise DeputyError("The user has not approved this call.")

    def _record_result(self, call: ToolCall, output: Output) -> None:
        content = (Text(redact(output.text)),)
        result = ToolResult(content, call.id, call.name, output.is_error, output.details)
        self.emit("tool_execution_end", toolCallId=call.id, toolName=call.name, result=result)
        self._record(result)

"""Terminal mode: answers scroll above a prompt that stays usable, with children listed below."""

import contextlib

from prompt_toolkit import PromptSession
from prompt_toolkit.patch_stdout import patch_stdout
from prompt_toolkit.shortcuts import set_title
from prompt_toolkit.styles import Style

from deputy.extensions import Event
from deputy.messages import AssistantMessage
from deputy.output import printable
from deputy.runtime import Runtime
from deputy.session import Session

MAX_STATUS_LINES = 6
PREVIEW_CHARACTERS = 200
STYLE = Style.from_dict({"bottom-toolbar": "noreverse ansicyan"})


class View:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._activity: dict[str, str] = {}
        self.editor: PromptSession[str] = PromptSession(
            "> ", bottom_toolbar=self._status, style=STYLE
        )

    def show(self, event: Event, session: Session) -> None:
        if event["type"] == "tool_execution_start":
            self._activity[session.name] = _call(event)
        elif event["type"] == "tool_execution_end":
            self._activity.pop(session.name, None)
        if session.is_main:
            print(printable(_scrollback(event)), end="")
        self.editor.app.invalidate()

    def _status(self) -> str:
        runtime = self._runtime
        children = runtime.supervisor.unsettled
        lines = [f"{runtime.main.route.model} · {'working' if runtime.busy else 'ready'}"]
        for child in children[:MAX_STATUS_LINES]:
            activity = self._activity.get(child.id, "thinking" if child.started else "queued")
            lines.append(f"  {child.id} [{child.status}] {activity}")
        if len(children) > MAX_STATUS_LINES:
            lines.append(f"  and {len(children) - MAX_STATUS_LINES} more")
        return printable("\n".join(lines))


def _preview(text: str) -> str:
    return " ".join(text.split())[:PREVIEW_CHARACTERS]


def _call(event: Event) -> str:
    arguments = event["args"] if isinstance(event["args"], dict) else {}
    subject = arguments.get("command") or arguments.get("path") or ""
    return _preview(f"{event['toolName']} {subject}")


def _scrollback(event: Event) -> str:
    match event:
        case {"type": "message_update", "delta": str(text)}:
            return text
        case {"type": "message_end", "message": AssistantMessage() as message} if message.text:
            return "\n"
        case {"type": "tool_execution_start"}:
            return f"· {_call(event)}\n"
        case {"type": "subagent_lifecycle", "payload": {"result": result}} if result:
            return f"{result.id} [{result.status}] {_preview(result.error or result.output)}\n"
        case {"type": "extension_ui_request", "method": method, "message": message}:
            return f"{message}{' [y/N]' if method == 'confirm' else ''}\n"
        case {"type": "model_change", "model": model, "reason": reason}:
            return f"· now on {model} ({_preview(reason)})\n"
        case {"type": "agent_end", "error": str(text)} | {"type": "command_output", "text": text}:
            return f"{text}\n"
    return ""


async def run(runtime: Runtime, first_prompt: str) -> int:
    view = View(runtime)
    runtime.plugins.append(lambda api: api.observe(view.show))
    with patch_stdout(), contextlib.suppress(EOFError):
        async with runtime:
            set_title("deputy")
            runtime.ui.present = True
            text = first_prompt
            while text != "/exit":
                if question := next(iter(runtime.ui.questions), None):
                    runtime.ui.answer(question, text.lower() in ("y", "yes"))
                elif text:
                    runtime.start_chore(_submit(runtime, text))
                text = await _next_prompt(view, runtime)
    return 0


async def _submit(runtime: Runtime, text: str) -> None:
    await runtime.prompt(text)


async def _next_prompt(view: View, runtime: Runtime) -> str:
    try:
        return (await view.editor.prompt_async(handle_sigint=False)).strip()
    except KeyboardInterrupt:
        await runtime.abort()
        return ""

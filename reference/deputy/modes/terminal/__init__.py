"""Terminal mode: answers scroll above a prompt that stays usable, with children listed below."""

import contextlib

from prompt_toolkit import PromptSession
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.patch_stdout import patch_stdout
from prompt_toolkit.shortcuts import set_title
from prompt_toolkit.styles import DynamicStyle

from deputy.errors import DeputyError
from deputy.extensions import Event, Extensions
from deputy.messages import AssistantMessage, Notice
from deputy.modes.terminal.hub import Hub
from deputy.modes.terminal.look import THEMES, one_line
from deputy.output import printable
from deputy.runtime import Runtime
from deputy.session import Session

MAX_STATUS_LINES = 5


class View:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._activity: dict[str, str] = {}
        self._theme = "dark"
        self._style = DynamicStyle(lambda: THEMES[self._theme])
        self._hub: Hub | None = None
        #: What is yet to be printed: the end of a line, or all that came while the Hub was open.
        self._unshown = ""
        keys = KeyBindings()
        keys.add("escape", "a")(lambda event: event.app.exit("/hub"))
        self._editor: PromptSession[str] = PromptSession(
            [("class:prompt", "> ")],
            bottom_toolbar=self._status,
            style=self._style,
            key_bindings=keys,
        )

    def register(self, api: Extensions) -> None:
        api.observe(self._show)
        api.command("theme", f"Switch to the theme {' or '.join(THEMES)}.", self._set_theme)
        # Listed here for /help. They take the whole terminal, so `converse` carries them out.
        api.command("hub", "Open the tree of children (Alt+A).", lambda session, rest: None)
        api.command("exit", "Stop every child and leave (Ctrl+D).", lambda session, rest: None)

    async def converse(self, text: str) -> None:
        runtime = self._runtime
        while text != "/exit":
            if question := next(iter(runtime.ui.questions), None):
                runtime.ui.answer(question, text.lower() in ("y", "yes"))
            elif text == "/hub":
                await self._open_hub()
            elif text:
                runtime.start_chore(self._submit(text))
            try:
                text = (await self._editor.prompt_async(handle_sigint=False)).strip()
            except KeyboardInterrupt:
                text = ""
                await runtime.abort()

    async def _submit(self, text: str) -> None:
        await self._runtime.prompt(text)

    async def _open_hub(self) -> None:
        self._hub = Hub(self._runtime, self._style)
        await self._hub.app.run_async(handle_sigint=False)
        self._hub = None
        self._print("")

    def _set_theme(self, session: Session, name: str) -> None:
        if name not in THEMES:
            raise DeputyError(f"The themes are {' and '.join(THEMES)}.")
        self._theme = name
        self._editor.app.invalidate()

    def _show(self, event: Event, session: Session) -> None:
        if event["type"] == "tool_execution_start":
            self._activity[session.name] = _call(event)
        elif event["type"] == "tool_execution_end":
            self._activity.pop(session.name, None)
        if session.is_main:
            self._print(_scrollback(event))
        (self._hub or self._editor).app.invalidate()

    def _print(self, text: str) -> None:
        # Whole lines, so that a secret split between two chunks is still redacted.
        self._unshown += text
        if not self._hub:
            lines, newline, self._unshown = self._unshown.rpartition("\n")
            print(printable(lines + newline), end="")

    def _status(self) -> StyleAndTextTuples:
        runtime, children = self._runtime, self._runtime.supervisor.unsettled
        modes = [name for name, on in (("plan", runtime.planning), ("vibe", runtime.vibe)) if on]
        state = "working" if runtime.busy else "ready"
        lines = [("dim", " · ".join([runtime.main.route.model, *modes, state, "/help"]))]
        if self._unshown:
            lines.insert(0, ("", self._unshown))
        for child in children[:MAX_STATUS_LINES]:
            activity = self._activity.get(child.id, "thinking" if child.started else "")
            lines.append((child.status, f"  {child.id} [{child.status}] {activity}"))
        if len(children) > MAX_STATUS_LINES:
            lines.append(("dim", f"  and {len(children) - MAX_STATUS_LINES} more: Alt+A"))
        return [
            (f"class:{s}", "\n" * bool(n) + one_line(text)) for n, (s, text) in enumerate(lines)
        ]


def _call(event: Event) -> str:
    arguments = event["args"] if isinstance(event["args"], dict) else {}
    return f"{event['toolName']} {arguments.get('command') or arguments.get('path') or ''}"


def _scrollback(event: Event) -> str:
    match event:
        case {"type": "message_update", "delta": str(text)}:
            return text
        case {"type": "message_end", "message": AssistantMessage() as message} if message.text:
            return "\n"
        case {"type": "message_end", "message": Notice(custom_type="message" | "workflow") as note}:
            return f"{note.text}\n"
        case {"type": "tool_execution_start"}:
            return f"{one_line('· ' + _call(event))}\n"
        case {"type": "subagent_lifecycle", "payload": {"result": result}} if result:
            return f"{one_line(f'{result.id} [{result.status}] {result.error or result.output}')}\n"
        case {"type": "extension_ui_request", "method": method, "message": message}:
            return f"{message}{' [y/N]' if method == 'confirm' else ''}\n"
        case {"type": "model_change", "model": model, "reason": reason}:
            return f"{one_line(f'· now on {model} ({reason})')}\n"
        case {"type": "agent_end", "error": str(text)} | {"type": "command_output", "text": text}:
            return f"{text}\n"
    return ""


async def run(runtime: Runtime, first_prompt: str) -> int:
    view = View(runtime)
    runtime.plugins.append(view.register)
    with patch_stdout(), contextlib.suppress(EOFError):
        async with runtime:
            set_title("deputy")
            runtime.ui.present = True
            await view.converse(first_prompt)
    return 0

"""Terminal mode: answers scroll above a prompt that stays usable, with children listed below."""

import contextlib
import difflib
import os
import re

from prompt_toolkit import PromptSession
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.patch_stdout import patch_stdout
from prompt_toolkit.shortcuts import set_title
from prompt_toolkit.styles import DynamicStyle

from deputy.errors import DeputyError
from deputy.extensions import Extensions
from deputy.modes import trouble_in
from deputy.modes.terminal.hub import Hub
from deputy.modes.terminal.look import THEMES, one_line
from deputy.modes.terminal.markdown import rendered, split_finished
from deputy.runtime import Runtime
from deputy.session import Event, Session
from deputy.system.output import printable
from deputy.transcript.messages import Notice

MAX_STATUS_LINES = 5


class View:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._activity: dict[str, str] = {}
        self._theme = "dark"
        self._style = DynamicStyle(lambda: THEMES[self._theme])
        self._hub: Hub | None = None
        #: The part of a reply that cannot be drawn yet, and what was drawn while the Hub was open.
        self._streaming = self._unshown = ""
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
        name, known = text.split()[0], [f"/{each}" for each in self._runtime.commands]
        # A prompt may begin with a path.
        if re.fullmatch(r"/[\w:-]+", name) and name not in known and not os.path.lexists(name):
            meant = difflib.get_close_matches(name, known, n=1) or ["/help"]
            raise DeputyError(f"There is no command {name}. Try {meant[0]}.")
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
        elif trouble := trouble_in(event):
            self._activity[session.name] = trouble
        elif event["type"] in ("message_update", "message_end"):
            self._activity.pop(session.name, None)
        if session.is_main:
            self._stream(event)
            self._print(printable(_scrollback(event)))
        (self._hub or self._editor).app.invalidate()

    def _stream(self, event: Event) -> None:
        # Whole blocks, so that a secret split between two chunks is still redacted.
        finished = ""
        if event["type"] == "message_update":
            finished, self._streaming = split_finished(self._streaming + event["delta"])
        elif event["type"] in ("message_end", "auto_retry_start", "model_change", "agent_end"):
            finished, self._streaming = self._streaming, ""
        if finished.strip():
            self._print(rendered(finished) + "\n" * bool(self._streaming))

    def _print(self, safe: str) -> None:
        self._unshown += safe
        if not self._hub:
            print(self._unshown, end="")
            self._unshown = ""

    def _status(self) -> StyleAndTextTuples:
        runtime, children = self._runtime, self._runtime.supervisor.unsettled
        modes = [
            name
            for name, on in (("plan", runtime.toolbox.planning), ("vibe", runtime.toolbox.vibe))
            if on
        ]
        state = "working" if runtime.busy else "ready"
        lines = [("dim", " · ".join([runtime.main.route.model, *modes, state, "/help"]))]
        if self._streaming.strip():
            lines.insert(0, ("", printable(self._streaming).strip().rpartition("\n")[2][-60:]))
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
    if trouble := trouble_in(event):
        return f"· {trouble}\n"
    match event:
        case {"type": "message_end", "message": Notice(custom_type="message" | "workflow") as note}:
            return f"{note.text}\n"
        case {"type": "tool_execution_start"}:
            return f"{one_line('· ' + _call(event))}\n"
        case {"type": "tool_execution_end", "result": result} if result.is_error:
            return f"{one_line('  ! ' + result.text)}\n"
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
    with patch_stdout(raw=True), contextlib.suppress(EOFError):
        async with runtime:
            set_title("deputy")
            runtime.ui.present = True
            await view.converse(first_prompt)
    return 0

"""The Hub: the tree of children, and the transcript of any of them, on a screen of its own."""

from prompt_toolkit import Application
from prompt_toolkit.data_structures import Point
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.styles import BaseStyle

from deputy.children.child import Child
from deputy.commands.children import transcript_text
from deputy.modes.terminal.look import one_line
from deputy.runtime import Runtime
from deputy.system.output import printable

MOVES = {"up": -1, "k": -1, "down": 1, "j": 1, "pageup": -15, "pagedown": 15}


class Hub:
    def __init__(self, runtime: Runtime, style: BaseStyle) -> None:
        self._runtime = runtime
        self._opened: Child | None = None
        self._line = 0
        body = FormattedTextControl(
            self._body, get_cursor_position=lambda: Point(0, self._line), show_cursor=False
        )
        title = Window(FormattedTextControl(self._title), height=1, style="class:title")
        layout = Layout(HSplit([title, Window(body, wrap_lines=True)]))
        self.app: Application[None] = Application(
            layout, style, key_bindings=self._keys(), full_screen=True
        )
        self.app.ttimeoutlen = 0.05

    def _children(self) -> list[Child]:
        # By the parts of the id, so that each child follows its parent.
        return sorted(self._runtime.supervisor.children.values(), key=lambda c: c.id.split("."))

    def _title(self) -> str:
        if self._opened:
            return one_line(f"Viewing {self._opened.id} · ↑↓ scroll · Esc back")
        return one_line("Agent Hub · ↑↓ move · Enter open · Esc close")

    def _lines(self) -> list[tuple[str, str]]:
        if self._opened:
            return [
                ("", line)
                for line in printable(transcript_text(self._opened)).expandtabs().split("\n")
            ]
        return [(f"class:{child.status}", one_line(_row(child))) for child in self._children()]

    def _body(self) -> StyleAndTextTuples:
        lines = self._lines() or [("class:dim", "No children yet.")]
        self._line = max(0, min(self._line, len(lines) - 1))
        return [
            (f"{style} class:selected" if number == self._line else style, f"{text}\n")
            for number, (style, text) in enumerate(lines)
        ]

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()

        def move(event: KeyPressEvent) -> None:
            key = event.key_sequence[0].key
            self._line = max(0, self._line + MOVES[getattr(key, "value", key)])

        def enter(event: KeyPressEvent) -> None:
            if not self._opened and (children := self._children()):
                self._opened, self._line = children[min(self._line, len(children) - 1)], 0

        def back(event: KeyPressEvent) -> None:
            if not self._opened:
                event.app.exit()
            self._opened, self._line = None, 0

        for name in MOVES:
            keys.add(name)(move)
        keys.add("enter")(enter)
        for name in ("escape", "q", "c-c"):
            keys.add(name, eager=True)(back)
        return keys


def _row(child: Child) -> str:
    depth, usage = child.id.count("."), child.usage
    branch = f"{'  ' * (depth - 1)}└ " if depth else ""
    name, tokens = child.id.rpartition(".")[2], usage.input + usage.output
    facts = f"{child.assignment.agent.name} {child.model or '-'} {tokens} tok ${usage.cost:.2f}"
    return f"{branch}{name} [{child.status}] {facts}"

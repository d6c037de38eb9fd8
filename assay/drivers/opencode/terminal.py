"""opencode's terminal interface: how it looks, and its keys."""

import re
from functools import partial

from assay.contract import BaseSession
from assay.contract.observations import Picked, State
from assay.drivers.kit.screen import ESCAPE, Look, ScreenSession

_CARD = r" +\S+ Task(?: \(background\))? — NAME"
LOOK = Look(
    states={
        State.RUNNING: f"[\N{BRAILLE PATTERN DOTS-1}-\N{BRAILLE PATTERN DOTS-12345678}]{_CARD}",
        State.SUCCEEDED: f"✓{_CARD}",
        # The card keeps its plain mark, in the colour of errors.
        State.FAILED: f"│{_CARD}",
    },
    theme_command="/themes",
    ready="(?s)Ask anything.*Build",
    guards_pastes=True,
)
#: Below a child's session: its agent, and its place among the children.
_FOOTER = r"\w+ \((\d+) of (\d+)\)"


class Screen(ScreenSession):
    def change_theme(self) -> None:
        super().change_theme()
        self.wait_for_text("the list of themes", "(?s)Themes.*Search")
        self.type("dracula")
        self.wait_for_text("the theme", "(?s)dracula.*dracula")
        self.type("\r")

    def child_in_view(self, other_than: str | None = None) -> str | None:
        found = re.search(_FOOTER, self._terminal.text())
        return found[0] if found and found[0] != other_than else None


class Keys:
    def enter_plan_mode(self, session: BaseSession) -> None:
        assert isinstance(session, Screen)
        session.type("\t")
        session.wait_for_text("plan mode", "┃ +Plan ·")

    def view_child(self, session: BaseSession, child: Picked) -> None:
        """No list names the children, so it counts their cards, and goes from one to the next."""
        assert isinstance(session, Screen)
        cards = re.findall(r" Task.* — (\w+)", "\n".join(session.screen()))
        wanted, shown = f"({cards.index(child.shown_name) + 1} of", None
        session.process.at_prompt = False
        while not (shown and wanted in shown):
            session.type(f"{ESCAPE}[C" if shown else f"\x18{ESCAPE}[B")
            shown = session.process.wait_for("a child", partial(session.child_in_view, shown))

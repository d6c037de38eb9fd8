"""Themes, and fitting text into a line."""

from prompt_toolkit.application import get_app
from prompt_toolkit.styles import Style
from prompt_toolkit.utils import get_cwidth

from deputy.system.output import printable

_PLAIN = {"bottom-toolbar": "noreverse", "selected": "reverse", "title": "bold"}
THEMES = {
    name: Style.from_dict(
        _PLAIN
        | dict(
            zip(
                ("prompt", "dim", "running", "waiting", "completed", "failed", "aborted"),
                colours.split(),
                strict=True,
            )
        )
    )
    for name, colours in {
        "dark": "#5fd7ff #8a8a8a #5fd7ff #ffd75f #87d787 #ff8787 #d7afff",
        "light": "#005faf #585858 #005faf #875f00 #005f00 #af0000 #5f00af",
    }.items()
}


def one_line(text: str) -> str:
    """As much of the text as the screen's width holds. A wide character takes two columns."""
    room, line = get_app().output.get_size().columns - 2, ""
    for character in printable(text).expandtabs(1).replace("\n", " "):
        if (room := room - get_cwidth(character)) < 0:
            return f"{line}…"
        line += character
    return line

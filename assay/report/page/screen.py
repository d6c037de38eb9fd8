"""The terminal as the scenario left it, replayed from its recording."""

import itertools
import json
import re
from dataclasses import dataclass

import msgspec
from pyte.screens import Char

from assay.terminal import Emulator

# What the harness types to end the target, which then wipes its screen.
EXIT_KEYS = "\x15\x04"
# The screen was saved just before the target was ended, and each comparison takes time.
LAST_EVENTS = 30

FOREGROUND, BACKGROUND = "#d7dce2", "#14171c"
PALETTE = {
    "black": "#3b4048",
    "red": "#f47067",
    "green": "#57c06b",
    "brown": "#d9b04c",
    "blue": "#6cb6ff",
    "magenta": "#d2a8ff",
    "cyan": "#56d4dd",
    "white": "#d7dce2",
    "brightblack": "#7d8590",
    "brightred": "#ff938a",
    "brightgreen": "#7ee787",
    "brightbrown": "#f2cc60",
    "brightblue": "#96d0ff",
    "brightmagenta": "#e2c5ff",
    # pyte's spelling of the bright magenta background.
    "bfightmagenta": "#e2c5ff",
    "brightcyan": "#8be9f0",
    "brightwhite": "#ffffff",
}


@dataclass(frozen=True)
class Span:
    text: str
    #: CSS, made only of this module's own words and checked colours.
    style: str


class _Header(msgspec.Struct):
    width: int
    height: int


def last_screen(cast: str, saved: str = "") -> list[list[Span]]:
    """`saved` is the screen's text as the run kept it. The recording only gives it its colours."""
    first, *rest = cast.rstrip("\n").split("\n")
    header = msgspec.convert(json.loads(first), _Header)
    emulator, found = Emulator(header.width, header.height), None
    for number, line in enumerate(rest):
        _, kind, data = msgspec.convert(json.loads(line), tuple[float, str, str])
        if kind == "i" and data == EXIT_KEYS:
            break
        if kind == "o":
            emulator.feed(data.encode(errors="replace"))
        elif kind == "r":
            columns, rows = data.split("x")
            emulator.resize(int(columns), int(rows))
        if saved and number >= len(rest) - LAST_EVENTS and _shows(emulator, saved):
            found = _painted(emulator)
    if not saved or _shows(emulator, saved):
        return _painted(emulator)
    return found or [[Span(line, "")] for line in saved.rstrip().split("\n")]


def _shows(emulator: Emulator, text: str) -> bool:
    return "\n".join(emulator.lines()) == text


def _painted(emulator: Emulator) -> list[list[Span]]:
    screen = emulator.screen
    lines = [[screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines)]
    while lines and all(char.data == " " and char.bg == "default" for char in lines[-1]):
        lines.pop()
    return [_spans(line) for line in lines]


def _spans(line: list[Char]) -> list[Span]:
    runs = itertools.groupby(line, key=lambda char: char._replace(data=""))
    return [Span("".join(char.data for char in chars), _style(look)) for look, chars in runs]


def _style(look: Char) -> str:
    ink, paper = _colour(look.fg), _colour(look.bg)
    if look.reverse:
        ink, paper = paper or BACKGROUND, ink or FOREGROUND
    rules = {
        f"color:{ink}": ink,
        f"background:{paper}": paper,
        "font-weight:bold": look.bold,
        "font-style:italic": look.italics,
        "text-decoration:underline": look.underscore,
        "text-decoration:line-through": look.strikethrough,
    }
    return ";".join(rule for rule, applies in rules.items() if applies)


def _colour(name: str) -> str | None:
    return f"#{name}" if re.fullmatch("[0-9a-f]{6}", name) else PALETTE.get(name)

"""A pyte screen with the features and repairs that full-screen programs need."""

import copy
import string
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pyte
from pyte.screens import Char, Cursor, Margins, StaticDefaultDict, wcwidth

_ALTERNATE_SCREEN_MODES = {47, 1047, 1049}
_EMOJI_SELECTOR = "\ufe0f"


@dataclass(frozen=True)
class _MainScreen:
    buffer: dict[int, StaticDefaultDict[int, Char]]
    cursor: Cursor
    lines: int
    columns: int


class Screen(pyte.Screen):
    def __init__(self, columns: int, rows: int, answer: Callable[[str], None] | None) -> None:
        self._answer = answer
        self._main: _MainScreen | None = None
        super().__init__(columns, rows)

    @property
    def display(self) -> list[str]:
        # pyte's version raises once half of a wide character has been overwritten.
        return [
            "".join(self.buffer[y][x].data for x in range(self.columns)) for y in range(self.lines)
        ]

    def write_process_input(self, data: str) -> None:
        if self._answer:
            self._answer(data)

    def draw(self, data: str) -> None:
        first, *after_selectors = data.split(_EMOJI_SELECTOR)
        super().draw(_drawable(first))
        for run in after_selectors:
            # The selector widens a narrow symbol, and programs lay out the line accordingly.
            padding = " " if self._follows_narrow_symbol() else ""
            super().draw(padding + _drawable(run))

    def reset(self) -> None:
        self._main = None
        super().reset()

    def resize(self, lines: int | None = None, columns: int | None = None) -> None:
        if (lines or self.lines, columns or self.columns) == (self.lines, self.columns):
            return
        # pyte drops rows only inside the margins, and can leave the cursor off the screen.
        self.margins = None
        super().resize(lines, columns)
        self.ensure_hbounds()
        self.ensure_vbounds()

    def set_mode(self, *modes: int, **kwargs: Any) -> None:
        if kwargs.get("private") and _ALTERNATE_SCREEN_MODES.intersection(modes):
            self._enter_alternate_screen()
        super().set_mode(*modes, **kwargs)

    def reset_mode(self, *modes: int, **kwargs: Any) -> None:
        if kwargs.get("private") and _ALTERNATE_SCREEN_MODES.intersection(modes):
            self._leave_alternate_screen()
        super().reset_mode(*modes, **kwargs)

    def scroll_up(self, count: int) -> None:
        self._shift_rows(self._scroll_region().top, -(count or 1))

    def scroll_down(self, count: int) -> None:
        self._shift_rows(self._scroll_region().top, count or 1)

    def delete_lines(self, count: int | None = None) -> None:
        # pyte leaves a row in place when the row that should replace it was never written.
        top, bottom = self._scroll_region()
        if top <= self.cursor.y <= bottom:
            self._shift_rows(self.cursor.y, -(count or 1))
            self.carriage_return()

    # In origin mode, pyte's versions of the next two assert that margins have been set.
    def cursor_to_line(self, line: int | None = None) -> None:
        self.margins = self._scroll_region()
        super().cursor_to_line(line)

    def report_device_status(self, mode: int) -> None:
        self.margins = self._scroll_region()
        super().report_device_status(mode)

    def _follows_narrow_symbol(self) -> bool:
        previous = self.buffer[self.cursor.y][self.cursor.x - 1].data[:1]
        return previous not in f"{string.ascii_letters} " and wcwidth(previous) == 1

    def _scroll_region(self) -> Margins:
        return self.margins or Margins(0, self.lines - 1)

    def _shift_rows(self, first: int, offset: int) -> None:
        rows = range(first, self._scroll_region().bottom + 1)
        moved = {y + offset: self.buffer.pop(y) for y in rows if y in self.buffer}
        self.buffer.update({y: row for y, row in moved.items() if y in rows})
        self.dirty.update(rows)

    def _enter_alternate_screen(self) -> None:
        if self._main is None:
            cursor = copy.copy(self.cursor)
            self._main = _MainScreen(self.buffer.copy(), cursor, self.lines, self.columns)
        self.buffer.clear()
        self.dirty.update(range(self.lines))

    def _leave_alternate_screen(self) -> None:
        if self._main is None:
            return
        main, self._main = self._main, None
        lines, columns = self.lines, self.columns
        self.buffer, self.cursor = main.buffer, main.cursor
        # The window may have been resized while the main screen was hidden.
        self.lines, self.columns = main.lines, main.columns
        self.resize(lines, columns)
        self.dirty.update(range(lines))


def _drawable(text: str) -> str:
    """Remove the characters, such as joiners, at which pyte abandons the rest of a run."""
    return "".join(
        char
        for char in text
        if wcwidth(char) > 0 or (wcwidth(char) == 0 and unicodedata.combining(char))
    )

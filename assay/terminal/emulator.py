"""Turn a program's output into the lines on its screen."""

import unicodedata
from collections.abc import Callable

import pyte

from assay.terminal.filter import SequenceFilter
from assay.terminal.screen import Screen


class _ScrollingStream(pyte.Stream):
    csi = pyte.Stream.csi | {"S": "scroll_up", "T": "scroll_down"}


class Emulator:
    """A terminal without a process. `answer` receives replies to cursor and device queries."""

    def __init__(
        self, columns: int, rows: int, answer: Callable[[str], None] | None = None
    ) -> None:
        self.screen = Screen(columns, rows, answer)
        self._filter = SequenceFilter()
        self._stream = _ScrollingStream(self.screen)

    def feed(self, data: bytes) -> None:
        self._stream.feed(self._filter.feed(data))

    def resize(self, columns: int, rows: int) -> None:
        self.screen.resize(rows, columns)

    def lines(self) -> list[str]:
        """Every row, right-stripped and in NFC. A wide character takes one string position."""
        return [unicodedata.normalize("NFC", line).rstrip() for line in self.screen.display]

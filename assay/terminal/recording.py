"""The timed record of what passed through a terminal."""

import codecs
import json
import time
from typing import Literal

EventKind = Literal["o", "i", "r"]  # asciicast's codes for output, input and resize


class Recording:
    def __init__(self, columns: int, rows: int) -> None:
        self._header = {"version": 2, "width": columns, "height": rows}
        self._started = time.monotonic()
        self._events: list[tuple[float, EventKind, bytes]] = []

    def add(self, kind: EventKind, data: bytes) -> None:
        self._events.append((time.monotonic() - self._started, kind, data))

    def output(self) -> bytes:
        return b"".join(data for _, kind, data in self._events if kind == "o")

    def asciicast(self) -> str:
        # A read can end in the middle of a character.
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        events = [
            [round(seconds, 6), kind, decoder.decode(data) if kind == "o" else data.decode()]
            for seconds, kind, data in self._events
        ]
        return "".join(json.dumps(line) + "\n" for line in [self._header, *events])

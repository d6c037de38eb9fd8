"""Reduce a terminal byte stream to the text and escape sequences that pyte handles well."""

import codecs
import re

MAX_SEQUENCE_CHARS = 256

# Every terminator is optional, so a sequence that was cut short is still consumed as one.
_SEQUENCE = re.compile(
    r"""
      \x1b [\]PX^_] [^\x07\x18\x1a\x1b]* (?P<bell>\x07)?  # OSC, DCS, SOS, PM, APC
    | \x1b \[ [ -?]* (?P<csi_final>[@-~])?
    | \x1b [ -/]* (?P<final>[0-~])?                       # includes the string terminator
    | (?P<c1>[\x80-\x9f])
    """,
    re.VERBOSE,
)
_SUPPORTED = re.compile(
    r"""
      \x1b (?: [78DEHMc] | \#8 )
    | \x1b \[ (?:
          \d* [@A-GLMPSTXacdegn`]
        | \d* (?: ;\d* )? [Hfr]
        | [012]? [JK]  # 3J is meant for scrollback, but pyte clears the screen
        | \?? [\d;]* [hl]
        | [\d;]* m
      )
    """,
    re.VERBOSE,
)
_COLON_STYLE = re.compile(r"\x1b\[([\d;]*:[\d;:]*)m")


class SequenceFilter:
    """Gives the same text however the bytes are split between calls."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._unfinished = ""

    def feed(self, data: bytes) -> str:
        text = self._unfinished + self._decoder.decode(data)
        self._unfinished = ""
        return _SEQUENCE.sub(self._replace, text)

    def _replace(self, match: re.Match[str]) -> str:
        terminated = match.lastgroup is not None
        if not terminated and match.end() == len(match.string):
            # Anything longer is dropped once it ends, so its middle need not be kept.
            self._unfinished = match[0][:MAX_SEQUENCE_CHARS]
            return ""
        if len(match[0]) > MAX_SEQUENCE_CHARS:
            return ""
        return _repair(match[0])


def _repair(sequence: str) -> str:
    if _SUPPORTED.fullmatch(sequence):
        return sequence
    if style := _COLON_STYLE.fullmatch(sequence):
        plain = [parameter for parameter in style[1].split(";") if ":" not in parameter]
        # With no parameters left, the sequence would reset every attribute.
        return f"\x1b[{';'.join(plain)}m" if plain else ""
    return ""

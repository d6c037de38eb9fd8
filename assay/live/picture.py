"""A picture whose content a model cannot guess."""

import base64
import random
import struct
import zlib
from collections.abc import Sequence

COLOURS = {
    "red": (255, 0, 0),
    "green": (0, 170, 0),
    "blue": (0, 0, 255),
    "yellow": (255, 255, 0),
    "black": (0, 0, 0),
    "white": (255, 255, 255),
}
STRIPES = 7
STRIPE_PIXELS = 64


def random_stripes() -> list[str]:
    """One of 6 * 5**6 = 93,750 sequences, since neighbours must differ to be told apart."""
    stripes: list[str] = []
    while len(stripes) < STRIPES:
        stripes.append(random.choice([name for name in COLOURS if [name] != stripes[-1:]]))
    return stripes


def data_url(stripes: Sequence[str]) -> str:
    """A square PNG of vertical stripes."""
    side = len(stripes) * STRIPE_PIXELS
    unfiltered_row = b"\0" + b"".join(bytes(COLOURS[name]) * STRIPE_PIXELS for name in stripes)
    png = (
        b"\x89PNG\r\n\x1a\n"
        + _chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
        + _chunk(b"IDAT", zlib.compress(unfiltered_row * side))
        + _chunk(b"IEND", b"")
    )
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

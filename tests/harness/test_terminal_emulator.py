from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.terminal import Emulator


def shown(text, columns=20, rows=4):
    emulator = Emulator(columns, rows)
    emulator.feed(text.encode())
    return emulator


@pytest.mark.parametrize(
    "sequence",
    [
        "\x1b[>4;2m",
        "\x1b[<u",
        "\x1b[=1;1u",
        "\x1b[3J",
        "\x1b[?4m",
        "\x1b[?6n",
        "\x1b[?996n",
        "\x1b[?2026$p",
        "\x1b[?2;1;0S",
        "\x1b[4:3m",
        "\x1b[2 q",
        "\x1b[5K",
        "\x1b[1;2;3A",
        "\x1b]11;?\x07",
        "\x1b]133;A\x1b\\",
        "\x1b_Gpayload\x1b\\",
        "\x1bPpayload\x1b\\",
        "\x1b(B",
        "\x9b",
        "\x01",
        "\u200b",
        "\u200d",
        "\ufe0e",
        "\ufe0f",
    ],
)
def test_what_pyte_mishandles_leaves_no_trace(sequence):
    emulator = shown(f"before{sequence}after")
    assert emulator.lines() == ["beforeafter", "", "", ""]
    assert emulator.screen.cursor.attrs == emulator.screen.default_char
    assert emulator.screen.icon_name == ""


def test_colours_survive_next_to_colon_parameters():
    row = shown("\x1b[31;4:3ma\x1b[4:0mb\x1b[38;2;1;2;3mc").screen.buffer[0]
    assert [row[x].fg for x in range(3)] == ["red", "red", "010203"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("⚠\ufe0fok", "⚠ ok"),
        ("😀\ufe0fok", "😀ok"),
        ("👩\u200d💻ok", "👩💻ok"),
        ("cafe\u0301 漢字", "café 漢字"),
        ("漢字\rx", "x字"),
    ],
)
def test_unicode_is_rendered(text, line):
    assert shown(text).lines()[0] == line


def test_leaving_the_alternate_screen_restores_text_and_cursor():
    emulator = shown("main\x1b[?1049h\x1b[?1049h\x1b[2;1Hoverlay")
    assert emulator.lines() == ["", "overlay", "", ""]
    emulator.feed(b"\x1b[?1049l!\x1b[?1049l")
    assert emulator.lines() == ["main!", "", "", ""]


def test_the_hidden_main_screen_follows_a_resize():
    emulator = shown("a\r\nb\r\nc\r\n0123456789\x1b[?1049h")
    emulator.resize(5, 2)
    emulator.feed(b"\x1b[?1049l!")
    assert emulator.lines() == ["c", "0123!"]


@pytest.mark.parametrize(
    ("sequence", "lines"),
    [
        ("\x1b[S", ["b", "c", "d", ""]),
        ("\x1b[2T", ["", "", "a", "b"]),
        ("\x1b[2;3r\x1b[S", ["a", "c", "", "d"]),
        ("\x1b[2;3r\x1b[T", ["a", "", "b", "d"]),
        ("\x1b[9999S", ["", "", "", ""]),
        ("\x1b[S\x1b[3H\x1b[M", ["b", "c", "", ""]),
    ],
)
def test_rows_scroll_within_the_margins(sequence, lines):
    assert shown(f"a\r\nb\r\nc\r\nd{sequence}").lines() == lines


def test_queries_are_answered_even_in_origin_mode():
    answers = []
    Emulator(20, 4, answers.append).feed(b"\x1b[c\x1b[?6h\x1b[2dab\x1b[6n")
    assert answers == ["\x1b[?6c", "\x1b[2;3R"]


@pytest.mark.parametrize(("start", "end"), [(b"\x1b]0;", b"\x07"), (b"\x1b[", b"m")])
def test_an_endless_sequence_is_neither_kept_nor_shown(start, end):
    emulator = Emulator(20, 1)
    emulator.feed(start)
    for _ in range(100):
        emulator.feed(b"1" * 4096)
    assert len(emulator._filter._unfinished) < 4096
    emulator.feed(end + b"ok")
    assert emulator.lines() == ["ok"]


FRAGMENTS = [
    *"\x1b\x07\x08\t\r\n\x18\x9b[]P_\\?;:1amc78漢⚠\ufe0f\u200d\u0301",
    *("\x1b[", "\x1b]", "\x1b\\", "\x1b7", "\x1b8", "\x1bM", "1" * 254),
]
CONTROL_SEQUENCES = st.builds(
    lambda prefix, numbers, final: f"\x1b[{prefix}{';'.join(map(str, numbers))}{final}".encode(),
    st.sampled_from(["", "", "?", ">"]),
    st.lists(st.sampled_from([0, 1, 2, 3, 4, 5, 6, 7, 38, 1049, 99999]), max_size=3),
    st.sampled_from("@ABCDEFGHJKLMPSTXacdefghlmnru`"),
)
STREAMS = st.lists(
    st.sampled_from(FRAGMENTS).map(str.encode) | CONTROL_SEQUENCES | st.binary(max_size=3),
    min_size=5,
    max_size=40,
).map(b"".join)


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(STREAMS, st.data())
def test_any_split_of_a_stream_gives_the_same_screen(stream, data):
    def outcome(cuts):
        answers = []
        emulator = Emulator(8, 4, answers.append)
        for start, end in pairwise([0, *sorted(cuts), len(stream)]):
            emulator.feed(stream[start:end])
        cursor = emulator.screen.cursor
        return emulator.lines(), cursor.x, cursor.y, cursor.attrs, answers

    cuts = data.draw(st.lists(st.integers(0, len(stream))))
    assert outcome([]) == outcome(cuts) == outcome(range(len(stream)))

"""The built-in tools stay within bounds, and lose nothing."""

import os
import tracemalloc
from pathlib import Path

import pytest


@pytest.fixture
def use(server, ask):
    def run(tool, **arguments):
        server.calls(tool, **arguments)
        server.says("Done.")
        ask()
        return server.last_message()

    return run


@pytest.mark.parametrize(("offset", "start"), [(1, "\0\0\0"), (2, "the second")])
def test_a_huge_line_is_read_in_little_memory(use, offset, start):
    with Path("huge").open("wb") as file:
        file.seek(200_000_000)
        file.write(b"\nthe second\n")

    tracemalloc.start()
    try:
        shown, peak = use("read", path="huge", offset=offset), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()

    assert (shown.startswith(start), peak < 30_000_000) == (True, True)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("read", {"path": "pipe"}),
        ("write", {"path": "pipe", "content": "x"}),
        ("edit", {"path": "pipe", "old": "x", "new": "y"}),
        ("task", {"context": "", "tasks": [{"taskFile": "pipe"}]}),
    ],
)
def test_a_pipe_is_refused(use, tool, arguments):
    os.mkfifo("pipe")

    assert "is not a regular file" in use(tool, **arguments)


def test_endless_output_takes_no_room(use, small_disk):
    with small_disk():
        shown = use("bash", command="head -c 30000000 /dev/zero | tr '\\0' y && touch through")

    assert (len(shown) < 51_000, Path("through").exists()) == (True, True)


def test_code_that_never_ends_is_stopped(use):
    assert "stopped at its time limit" in use("eval", code="while True: pass", timeout=0.2)


def test_an_edit_on_a_full_disk_leaves_the_file(use, small_disk):
    Path("file").write_text(before := "start\n" + "x" * 2_000_000)

    with small_disk():
        said = use("edit", path="file", old="start", new="begin")

    assert "was left as it is" in said
    assert [path.read_text() for path in Path().iterdir()] == [before]


def test_an_edit_keeps_the_mode_the_link_and_the_line_ends(use):
    Path("file").write_bytes(b"one\r\ntwo\r\n")
    Path("file").chmod(0o600)
    Path("link").symlink_to("file")

    use("edit", path="link", old="one\ntwo", new="1\n2")

    assert Path("link").is_symlink()
    assert (Path("file").read_bytes(), Path("file").stat().st_mode & 0o777) == (
        b"1\r\n2\r\n",
        0o600,
    )

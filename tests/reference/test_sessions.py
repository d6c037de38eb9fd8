"""A saved session outlasts a full disk, and has one process at a time."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest

from deputy.sdk import DeputyError, create_session

SECOND = [sys.executable, "-m", "deputy", "-c", "-p", "Go."]


def test_a_session_that_could_not_be_saved_runs_no_call_and_opens_again(server, ask, small_disk):
    server.calls("write", path="file", content="x", padding="x" * 2_000_000)
    server.says("Done.")

    with small_disk():
        assert "cannot be saved" in ask(code=1).err

    assert not Path("file").exists()
    assert ask("-c").out == "Done.\n"
    assert [each["role"] for each in server.requests[-1]["messages"]] == ["system", "user", "user"]


def test_what_could_not_be_saved_is_saved_once_there_is_room(server, small_disk):
    async def converse():
        session = await create_session()
        with small_disk(), pytest.raises(DeputyError, match="cannot be saved"):
            await session.prompt("First.")
        await session.prompt("Second.")
        await session.dispose()
        return session.runtime.main.transcript.path

    server.says("x" * 2_000_000)
    server.says("Done.")

    entries = list(map(json.loads, asyncio.run(converse()).read_bytes().splitlines()))

    assert [each["parentId"] for each in entries[1:]] == [each["id"] for each in entries[:-1]]
    assert len(entries) == 5


def test_a_session_that_is_open_cannot_be_continued_by_another(server, ask):
    async def hold():
        session = await create_session()
        done = subprocess.run(SECOND, capture_output=True, text=True)
        await session.dispose()
        return done

    second = asyncio.run(hold())

    assert (second.returncode, "another deputy has it open" in second.stderr) == (2, True)
    server.says("Done.")
    assert ask("-c").out == "Done.\n"

"""Reading and changing files."""

import heapq
import os
import re
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, BinaryIO, TypeVar

from msgspec import Meta, Struct

from deputy.errors import DeputyError
from deputy.session import Output, Session, Tool
from deputy.session.typed import typed_tool
from deputy.system.files import read_whole, replace_file, require_regular
from deputy.system.processes import MAX_OUTPUT_BYTES, MAX_OUTPUT_CHARACTERS, clip
from deputy.system.threads import to_its_end

SEARCH_SECONDS = 10
#: Or of two agents that edit one file, the second would undo the first.
_one_change_at_a_time = threading.Lock()
Call = TypeVar("Call", bound=Struct)


class Read(Struct):
    path: str
    offset: Annotated[int, Meta(ge=1, description="The first line to show.")] = 1
    limit: Annotated[int, Meta(ge=1, description="How many lines to show.")] = 2000


class Write(Struct):
    path: str
    content: str


class Edit(Struct):
    path: str
    old: str
    new: str


def _read(cwd: Path, call: Read) -> str:
    path = cwd / call.path
    if path.is_dir():
        with os.scandir(path) as entries:
            return clip(
                "\n".join(heapq.nsmallest(MAX_OUTPUT_CHARACTERS, (e.name for e in entries)))
            )
    require_regular(path)
    with path.open("rb") as file:
        _skip_lines(file, call.offset - 1)
        lines = file.read(MAX_OUTPUT_BYTES).splitlines(keepends=True)[: call.limit]
    return clip(b"".join(lines).decode(errors="replace").replace("\r\n", "\n"))


def _skip_lines(file: BinaryIO, count: int) -> None:
    """Piece by piece, since one line may be larger than the memory."""
    deadline = time.monotonic() + SEARCH_SECONDS
    while count and (piece := file.readline(MAX_OUTPUT_BYTES)):
        count -= piece.endswith(b"\n")
        if time.monotonic() > deadline:
            raise DeputyError(f"That line was not reached in {SEARCH_SECONDS} s.")


def _write(cwd: Path, call: Write) -> str:
    with _one_change_at_a_time:
        replace_file(cwd / call.path, call.content.encode())
    return f"Wrote {call.path}."


def _edit(cwd: Path, call: Edit) -> str:
    path = cwd / call.path
    with _one_change_at_a_time:
        # Bytes, so that the rest of the file keeps its encoding and line endings.
        content, old, new = read_whole(path), call.old.encode(), call.new.encode()
        if old not in content and b"\r\n" in content:
            # `read` has shown these lines without their carriage returns.
            old, new = (re.sub(rb"\r?\n", b"\r\n", each) for each in (old, new))
        if (count := content.count(old)) != 1:
            raise DeputyError(f"`old` must occur once in {call.path}, and occurs {count} times.")
        replace_file(path, content.replace(old, new))
    return f"Edited {call.path}."


def _tool(name: str, about: str, shape: type[Call], run: Callable[[Path, Call], str]) -> Tool:
    async def in_a_thread(session: Session, call: Call) -> Output:
        return Output(await to_its_end(run, session.cwd, call))

    return typed_tool(name, about, shape, in_a_thread)


READ = _tool("read", "Show a text file, or list a folder.", Read, _read)
FILE_TOOLS = (
    READ,
    _tool("write", "Create or replace a file.", Write, _write),
    _tool("edit", "Replace the one occurrence of `old` in a file with `new`.", Edit, _edit),
)

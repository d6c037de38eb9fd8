"""Reading and changing files."""

import itertools
from typing import Annotated

from msgspec import Meta, Struct

from deputy.errors import DeputyError
from deputy.processes import clip
from deputy.session import Session
from deputy.tools import Output, typed_tool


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


async def _read(session: Session, call: Read) -> Output:
    path = session.cwd / call.path
    if path.is_dir():
        return Output(clip("\n".join(sorted(entry.name for entry in path.iterdir()))))
    with path.open(encoding="utf-8", errors="replace") as file:
        first = call.offset - 1
        return Output(clip("".join(itertools.islice(file, first, first + call.limit))))


async def _write(session: Session, call: Write) -> Output:
    path = session.cwd / call.path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(call.content.encode())
    return Output(f"Wrote {call.path}.")


async def _edit(session: Session, call: Edit) -> Output:
    path = session.cwd / call.path
    # Bytes, so that the rest of the file keeps its encoding and line endings.
    content, old = path.read_bytes(), call.old.encode()
    if (count := content.count(old)) != 1:
        raise DeputyError(f"`old` must occur once in {call.path}, and occurs {count} times.")
    path.write_bytes(content.replace(old, call.new.encode()))
    return Output(f"Edited {call.path}.")


READ = typed_tool("read", "Show a text file, or list a folder.", Read, _read)
FILE_TOOLS = (
    READ,
    typed_tool("write", "Create or replace a file.", Write, _write),
    typed_tool("edit", "Replace the one occurrence of `old` in a file with `new`.", Edit, _edit),
)

"""Gemini CLI's saved sessions. A message is saved again, under its id, each time that it grows."""

import json
from pathlib import Path
from typing import Any

from assay.common.structured import look_up
from assay.contract.observations import SavedCall, SavedResult, Transcript
from assay.drivers.gemini_cli.conversation import INVOKE, name_in


def latest_session(home: Path) -> str | None:
    return next((str(_lines(path)[0]["sessionId"]) for path in _mains(home)[-1:]), None)


def transcript(home: Path, child: str | None) -> Transcript | None:
    mains = list(map(_read, _mains(home)))
    if child is None:
        return mains[-1] if mains else None
    # A child's file has no name but its assignment.
    calls = (e for each in mains for e in each.entries if isinstance(e, SavedCall))
    own = [c.arguments["prompt"] for c in calls if c.tool == INVOKE and name_in(c.id) == child]
    for path in home.glob("tmp/*/chats/*/*.jsonl"):
        if any(each.get("content") == [{"text": text}] for each in _lines(path) for text in own):
            return _read(path)
    return None


def _mains(home: Path) -> list[Path]:
    """Each launch begins a file, even one in which nothing is said."""
    paths = sorted(home.glob("tmp/*/chats/session-*.jsonl"), key=lambda path: path.stat().st_mtime)
    return [path for path in paths if b'"type":"user"' in path.read_bytes()]


def _lines(path: Path) -> list[Any]:
    return list(map(json.loads, path.read_bytes().splitlines()))


def _read(path: Path) -> Transcript:
    messages = {each["id"]: each for each in _lines(path) if "id" in each}.values()
    entries: list[SavedCall | SavedResult] = []
    for call in (call for each in messages for call in each.get("toolCalls", ())):
        own_id = call["id"].removeprefix(f"{call['name']}__")
        entries.append(SavedCall(own_id, call["name"], call["args"]))
        for part in call.get("result") or ():
            said = look_up(part, "functionResponse", "response")
            entries.append(SavedResult(own_id, call["name"], said.get("output", said.get("error"))))
    models = dict.fromkeys(each["model"] for each in messages if "model" in each)
    return Transcript(tuple(entries), (), tuple(models), None, path)

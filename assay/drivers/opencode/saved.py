"""opencode's saved sessions, which are all in one database."""

import contextlib
import json
import sqlite3
from pathlib import Path

from assay.contract.observations import SavedCall, SavedResult, Transcript


def transcript(path: Path, child: str | None) -> Transcript | None:
    if not path.exists():
        return None
    with contextlib.closing(sqlite3.connect(path)) as database:
        rows = database.execute("select id, parent_id, title from session order by time_created")
        owners, names = {}, {}
        for session, owner, title in rows:
            owners[session], names[session] = owner, owner and title.partition(" (")[0]
        own = [session for session, name in names.items() if name == child]
        if not own:
            return None
        query = "select data from {} where session_id = ? order by id"
        parts, messages = (
            [json.loads(data) for (data,) in database.execute(query.format(table), own[-1:])]
            for table in ("part", "message")
        )
    entries: list[SavedCall | SavedResult] = []
    for part in (each for each in parts if each["type"] == "tool"):
        state = part["state"]
        entries.append(SavedCall(part["callID"], part["tool"], state["input"]))
        if state["status"] in ("completed", "error"):
            text = state.get("output", state.get("error"))
            entries.append(SavedResult(part["callID"], part["tool"], text))
    models = dict.fromkeys(each["modelID"] for each in messages if "modelID" in each)
    return Transcript(tuple(entries), (), tuple(models), names.get(owners[own[-1]]), path)

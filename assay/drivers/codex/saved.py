"""Codex's saved transcripts, one for each thread."""

import json
from pathlib import Path
from typing import Any

from assay.common.structured import look_up
from assay.contract.observations import SavedCall, SavedResult, Transcript
from assay.drivers.codex.conversation import ROOT, name_in


def transcript(home: Path, child: str | None) -> Transcript | None:
    for path in sorted(home.glob("sessions/**/rollout-*.jsonl"), reverse=True):
        lines = list(map(json.loads, path.read_bytes().splitlines()))
        own = look_up(lines[0], "payload", "source", "subagent", "thread_spawn", "agent_path")
        if (own and name_in(own)) == child:
            owner = own.rpartition("/")[0] if own else ROOT
            models = (each["payload"]["model"] for each in lines if each["type"] == "turn_context")
            parent = None if owner == ROOT else name_in(owner)
            return Transcript(_entries(lines), (), tuple(dict.fromkeys(models)), parent, path)
    return None


def _entries(lines: list[Any]) -> tuple[SavedCall | SavedResult, ...]:
    entries: list[SavedCall | SavedResult] = []
    tools: dict[str, str] = {}
    for item in (each["payload"] for each in lines if each["type"] == "response_item"):
        call = item.get("call_id", "")
        if item["type"].endswith("_call"):
            tools[call] = ".".join(filter(None, [item.get("namespace"), item["name"]]))
            given = (
                json.loads(item["arguments"]) if "arguments" in item else {"input": item["input"]}
            )
            entries.append(SavedCall(call, tools[call], given))
        elif item["type"].endswith("_call_output"):
            entries.append(SavedResult(call, tools.get(call, ""), item["output"]))
    return tuple(entries)

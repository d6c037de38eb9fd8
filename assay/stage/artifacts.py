"""What a scenario leaves behind for an auditor."""

import json
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from assay import digests
from assay.contract.driver import Build, Site
from assay.files import BUNDLE
from assay.provider import Answer, Exchange, Listing, Reply


class Placeholders:
    """Replaces this machine's paths, so that a run can be attached to a public bug report."""

    def __init__(self, build: Build, sandbox: Path) -> None:
        paths = {
            Path.home(): "$HOME",
            Path(sys.base_prefix): "$PYTHON",
            Path(sys.prefix): "$PYTHON",
            BUNDLE: "$ASSAY",
            Path(__file__).resolve().parent.parent: "$ASSAY",
            Path(build.argv[0]): "$PROGRAM",
            **{Path(path): f"$TARGET/{label}" for label, path in build.parts.items()},
            Path(build.parts.get("package", build.argv[0])): "$TARGET",
            **dict.fromkeys(map(Path, build.extensions), "$EXTENSION"),
            sandbox: "$SANDBOX",
        }
        self._names = {str(path): name for path, name in paths.items() if path != path.parent}
        # Runtimes also name folders after a path, and write paths inside JSON strings.
        self._names[str(sandbox).replace("/", "-")] = "$SANDBOX"
        self._names |= {json.dumps(path)[1:-1]: name for path, name in self._names.items()}
        longest_first = sorted(self._names, key=len, reverse=True)
        self._pattern = re.compile(rf"(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")

    def apply(self, text: str) -> str:
        return self._pattern.sub(lambda match: self._names[match[0]], text)


def collect(site: Site) -> Mapping[str, str]:
    sandbox, provider = site.sandbox, site.provider
    files = {"wire.json": _wire_log(provider.exchanges, provider.trapped)}
    for number, process in enumerate(sandbox.processes, 1):
        files |= {f"{number}-{name}": text for name, text in process.artifacts().items()}
    files["probe.jsonl"] = "".join(f"{json.dumps(entry)}\n" for entry in sandbox.log.entries)
    views = (
        ["status", "--short", "--branch"],
        ["log", "--all", "--format=%h%d %s"],
        ["diff", "HEAD"],
    )
    files["git.txt"] = "".join(f"$ git {' '.join(view)}\n{sandbox.git(*view)}" for view in views)
    return {name: text for name, text in files.items() if text}


def _wire_log(exchanges: list[Exchange], trapped: list[str]) -> str:
    shared: dict[str, Any] = {}

    def share(value: Any) -> str:
        # Each request repeats the tools and the history, which would dwarf everything else.
        key = digests.of_bytes(json.dumps(value).encode())[:12]
        shared[key] = value
        return key

    requests = [
        {
            "actor": each.actor,
            "provider": each.provider,
            "path": each.path,
            "headers": each.headers,
            "body": each.body
            | {key: list(map(share, each.body.get(key) or [])) for key in ("messages", "tools")},
            "reply": _reply(each.reply),
            "state": each.state,
            "receivedAt": each.received_at,
            "endedAt": each.ended_at,
        }
        for each in exchanges
    ]
    return json.dumps({"requests": requests, "trapped": trapped, "shared": shared}, indent=1)


def _reply(reply: Reply | None) -> dict[str, Any] | None:
    if reply is None:
        return None
    held = {"held": reply.hold is not None}
    if isinstance(reply, Answer):
        return held | {"text": reply.text, "toolCalls": msgspec.to_builtins(reply.tool_calls)}
    if isinstance(reply, Listing):
        return held | {"status": 200, "message": json.dumps(reply.models)}
    return held | {"status": reply.status, "message": reply.message}

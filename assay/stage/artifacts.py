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

MAX_ARTIFACT_BYTES = 8 * 1024 * 1024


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
    files: dict[str, str] = {}
    for number, process in enumerate(sandbox.processes, 1):
        files |= {f"{number}-{name}": text for name, text in process.artifacts().items()}
    files["probe.jsonl"] = "".join(f"{json.dumps(entry)}\n" for entry in sandbox.log.entries)
    views = (
        ["status", "--short", "--branch"],
        ["log", "--all", "--format=%h%d %s"],
        ["diff", "HEAD"],
    )
    files["git.txt"] = "".join(f"$ git {' '.join(view)}\n{sandbox.git(*view)}" for view in views)
    return within_cap(files, provider.exchanges, provider.trapped)


def within_cap(
    texts: Mapping[str, str], exchanges: list[Exchange], trapped: list[str]
) -> dict[str, str]:
    """The texts and wire.json, each cut so that it still parses, and a note of what was cut."""
    files, cut = {}, []
    for name, text in texts.items():
        content = text.encode(errors="replace")
        if len(content) > MAX_ARTIFACT_BYTES:
            end = content.rfind(b"\n", 0, MAX_ARTIFACT_BYTES) + 1
            text = content[:end].decode()
            cut.append(f"{name}: the first {end} of {len(content)} bytes are kept\n")
        files[name] = text
    entries = kept = max(len(exchanges), len(trapped))
    while len(wire := _wire_log(exchanges[:kept], trapped[:kept])) > MAX_ARTIFACT_BYTES:
        kept //= 2
    if kept < entries:
        cut.append(f"wire.json: the first {kept} of {entries} requests are kept\n")
    files |= {"wire.json": wire, "cut.txt": "".join(cut)}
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

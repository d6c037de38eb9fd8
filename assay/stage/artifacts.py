"""What a scenario leaves behind for an auditor."""

import contextlib
import json
import re
import subprocess
from collections.abc import Mapping

from assay.contract import Site
from assay.evidence.wire_writing import wire_text
from assay.provider import Exchange
from assay.sandbox import Sandbox
from assay.stage.placeholders import Placeholders as Placeholders

MAX_ARTIFACT_BYTES = 8 * 1024 * 1024


def collect(site: Site) -> Mapping[str, str]:
    """The artifacts by name."""
    sandbox, provider = site.sandbox, site.provider
    files: dict[str, str] = {}
    for number, process in enumerate(sandbox.processes, 1):
        files |= {f"{number}-{name}": text for name, text in process.artifacts().items()}
    files["probe.jsonl"] = "".join(f"{json.dumps(entry)}\n" for entry in sandbox.log.entries)
    files["git.txt"] = _git_text(sandbox)
    return within_cap(files, provider.exchanges, provider.trapped)


def _git_text(sandbox: Sandbox) -> str:
    def view(*arguments: str) -> str:
        return f"$ git {' '.join(arguments)}\n{sandbox.git(*arguments)}"

    log = view("log", "--all", "--format=%h%d %s")
    views = [view("status", "--short", "--branch"), log, view("diff", "HEAD")]
    # Work that was not applied is in one of these. Its filter or textconv may well be broken.
    with contextlib.suppress(subprocess.CalledProcessError):
        if "refs/stash" in log:
            views.append(view("stash", "list", "--patch"))
        if re.search(r"^\w+ \((?!HEAD|refs/stash)", log, re.MULTILINE):
            views.append(view("log", "--patch", "--format=%h%d %s", "--branches", "^HEAD"))
    return "".join(views)


def within_cap(
    texts: Mapping[str, str],
    exchanges: list[Exchange],
    trapped: list[str],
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
    while len(wire := wire_text(exchanges[:kept], trapped[:kept])) > MAX_ARTIFACT_BYTES:
        kept //= 2
    if kept < entries:
        cut.append(f"wire.json: the first {kept} of {entries} requests are kept\n")
    files |= {"wire.json": wire, "cut.txt": "".join(cut)}
    return {name: text for name, text in files.items() if text}

"""The copy of the user's folder that a check works on, with no key or server left in it."""

import codecs
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from assay.check.finding import Subject
from assay.common.defusing import Defuser
from assay.common.errors import InputError
from assay.common.headers import listed, read_document
from assay.common.structured import SUFFIXES, settings_or_nothing, settings_text, table
from assay.contract import Build
from assay.contract.inspection import BaseInspector
from assay.targets import copy_package

#: Each of these fetches what it runs.
_FETCHES = re.compile(r"\b(npx|bunx|pnpx|uvx|uv|pipx|dlx|deno|docker|podman|go run|npm exec)\b")
#: A runtime may take the servers that are set up for another.
_OTHER_SETTINGS = (
    *(
        "settings.json",
        "hooks/hooks.json",
        "opencode.json",
        "opencode.jsonc",
        ".opencode/opencode.json",
    ),
    *(".codex/config.toml", ".gemini/settings.json", "gemini-extension.json"),
)


@dataclass(frozen=True)
class Server:
    """An MCP server that the user's files name."""

    name: str
    file: str
    #: Whether it cannot be expected to work without the network, or the user's keys.
    needs_the_world: bool
    #: Whether its program comes from the network.
    fetches: bool


@dataclass
class WorkingCopy:
    folder: Path
    secrets: set[str] = field(default_factory=set)
    servers: list[Server] = field(default_factory=list)


def make_copy(
    subject: Subject, build: Build, inspector: BaseInspector, parent: Path
) -> WorkingCopy:
    copy, defuser = WorkingCopy(parent / (subject.folder.name or "root")), Defuser()
    copy_package(subject.folder, copy.folder, build.left_out)
    of_servers = _files_of_servers(copy.folder)
    for path in _settings_files(copy.folder, inspector):
        values = settings_or_nothing(path)
        # A plugin's file may have its servers at the top.
        entries = _entries(values) or (values if path in of_servers else {})
        copy.servers += _servers(entries, path.relative_to(copy.folder).as_posix())
        harmless = _defused(values, path, defuser)
        if harmless != values:
            # A runtime may stumble over the mark, and must do so in the copy too.
            mark = "\ufeff" * path.read_bytes().startswith(codecs.BOM_UTF8)
            _overwrite(path, mark + settings_text(harmless, path))
        elif not values:
            _overwrite(
                path, defuser.broken_json(path.read_bytes().decode(errors="surrogateescape"))
            )
    for path in [
        *copy.folder.glob(".env*"),
        *copy.folder.glob(f"{inspector.project_folder}/.env*"),
    ]:
        if path.is_file():
            _overwrite(path, defuser.variables(path.read_text("utf-8-sig", errors="replace")))
    for path in (each for each in subject.files if each.suffix.lower() == ".md"):
        copy.servers += _defuse_header(copy.folder, path.relative_to(subject.folder), defuser)
    for config in map(Path, build.configs):
        values = settings_or_nothing(config)
        copy.servers += _servers(_entries(values), config.name)
        defuser.settings(values)
    copy.secrets = defuser.secrets
    return copy


def _settings_files(folder: Path, inspector: BaseInspector) -> list[Path]:
    own = (folder / inspector.project_folder, folder / ".claude", folder / ".claude-plugin")
    paths = [path for each in own for path in each.glob("*")]
    paths += [*(folder / each for each in _OTHER_SETTINGS), *_files_of_servers(folder)]
    paths += (folder / inspector.project_folder).rglob("*.toml")
    return sorted(
        {path for path in paths if path.suffix.lower() in (*SUFFIXES, ".jsonc") and path.is_file()}
    )


def _files_of_servers(folder: Path) -> list[Path]:
    named = settings_or_nothing(folder / ".claude-plugin/plugin.json").get("mcpServers")
    paths = [folder / each for each in listed(None if isinstance(named, dict) else named)]
    inside = (path for path in paths if ".." not in path.parts and path.is_relative_to(folder))
    return [
        *folder.glob("*mcp*.json"),
        *folder.glob(".*/*mcp*.json"),
        *(path for path in inside if path.suffix == ".json"),
    ]


def _defused(values: dict[str, Any], path: Path, defuser: Defuser) -> dict[str, Any]:
    if path.parent.name != ".claude-plugin" or path.stem not in ("plugin", "marketplace"):
        return dict(defuser.settings(values))
    # The rest of a manifest only describes.
    servers = {key: each for key, each in values.items() if key == "mcpServers"}
    return values | dict(defuser.settings(servers))


def _entries(values: dict[str, Any]) -> dict[str, Any]:
    return table(values, "mcpServers") or table(values, "mcp_servers")


def _servers(entries: dict[str, Any], file: str) -> Iterator[Server]:
    for name, entry in entries.items():
        is_off = table(entry).get("disabled") or table(entry).get("enabled") is False
        if table(entry) and name not in ("mcpServers", "servers") and not is_off:
            words = re.sub(r"\$\{CLAUDE_(PLUGIN_ROOT|PROJECT_DIR)[^}]*\}", "", str(entry))
            is_changed = Defuser().settings(entry) != entry
            fetches = bool(_FETCHES.search(words))
            yield Server(name, file, is_changed or "$" in words or fetches, fetches)


def _defuse_header(folder: Path, file: Path, defuser: Defuser) -> Iterator[Server]:
    """Only the lines of its servers change, so that the file stays as broken or as sound."""
    try:
        entries = read_document(folder / file).entries
    except InputError:
        return
    for entry in (each for each in entries if each.key in ("mcpServers", "mcp_servers")):
        for each in entry.value if isinstance(entry.value, list) else [entry.value]:
            yield from _servers(table(each), file.as_posix())
        if (harmless := defuser.settings(entry.value)) != entry.value:
            lines = (folder / file).read_bytes().splitlines(keepends=True)
            for number in range(entry.line - 1, entry.last_line):
                lines[number] = lines[number][len(lines[number].rstrip(b"\r\n")) :]
            own = f"{entry.key}: {json.dumps(harmless, default=str, skipkeys=True)}"
            lines[entry.line - 1] = own.encode() + lines[entry.line - 1]
            _overwrite(folder / file, b"".join(lines).decode(errors="surrogateescape"))


def _overwrite(path: Path, text: str) -> None:
    path.chmod(path.stat().st_mode | 0o200)
    path.write_bytes(text.encode(errors="surrogateescape"))

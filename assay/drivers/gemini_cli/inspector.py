"""What `assay check` needs to know of Gemini CLI."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from assay.common.defusing import Defuser
from assay.common.structured import merged, read_settings
from assay.contract import Site
from assay.contract.inspection import BaseInspector, ModelsMeant, Route, Trouble
from assay.drivers.kit import common, routes
from assay.drivers.kit.own_files import unreadable
from assay.provider import ToolCall

MANIFEST = "gemini-extension.json"
_COMPLAINT = re.compile(r"Failed to load agent from (/.+?\.md): ((?:.+:\n)?.+)")


def own_settings(paths: Iterable[str | Path]) -> dict[str, Any]:
    return merged(*(Defuser().settings(read_settings(Path(each))) for each in paths))


def _write(path: str) -> list[ToolCall]:
    return [ToolCall("write_file", {"file_path": path, "content": Route.PROOF})]


def _replace(path: str) -> list[ToolCall]:
    change = {"old_string": routes.SEED, "new_string": Route.PROOF, "instruction": "Change it."}
    return [ToolCall("replace", {"file_path": path, **change})]


def _run(path: str) -> list[ToolCall]:
    return [ToolCall("run_shell_command", {"command": routes.command(path)})]


class GeminiInspector(BaseInspector):
    project_folder = ".gemini"
    package_mark = MANIFEST
    has_one_provider = True
    children_nest = False
    keys = ("name", "description", "kind", "model", "tools", "max_turns", "mcp_servers")
    program_keys = ("agent_card_url", "agent_card_json")
    routes = (
        Route("write_file", "writes", _write),
        Route("replace", "writes", _replace, f"{routes.SEED}\n"),
        Route("run_shell_command", "runs", _run),
    )

    def is_package(self, folder: Path) -> bool:
        return (folder / MANIFEST).is_file()

    def models_meant(
        self, selector: object, agent: str, project: Path, configs: Sequence[str]
    ) -> ModelsMeant:
        name = str(selector)
        if name.startswith("auto"):
            return ModelsMeant((ModelsMeant.ANY,))
        return ModelsMeant((ModelsMeant.PARENT if name == "inherit" else name,))

    def troubles(self, site: Site) -> list[Trouble]:
        said = _COMPLAINT.findall(common.standard_error(site))
        found = [Trouble("file", message, _original(site, Path(path))) for path, message in said]
        return [*found, *unreadable(site.build.extensions, [MANIFEST])]


def installed_at(home: Path, extension: str) -> Path:
    return home / "extensions" / Path(extension).name


def _original(site: Site, path: Path) -> Path:
    for each in site.build.extensions:
        if path.is_relative_to(copy := installed_at(site.sandbox.home / ".gemini", each)):
            return each / path.relative_to(copy)
    return path

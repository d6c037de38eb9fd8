"""What `assay check` needs to know of Codex."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from assay.common.defusing import Defuser
from assay.common.structured import merged, read_settings, settings_or_nothing, table
from assay.contract import Site
from assay.contract.inspection import BaseInspector, ModelsMeant, Route, Trouble
from assay.contract.world import EFFORTS, Model
from assay.drivers.codex.calls import patch
from assay.drivers.kit import routes
from assay.drivers.kit.own_files import unreadable
from assay.provider import ToolCall
from assay.sandbox import PipeProcess


def own_settings(paths: Iterable[str | Path]) -> dict[str, Any]:
    """Those of `--config`, but for the providers and the catalogue, which are ours."""
    values = merged(*(Defuser().settings(read_settings(Path(each))) for each in paths))
    return {key: each for key, each in values.items() if not re.match("model_(pro|cat)", key)}


def own_models(site: Site) -> list[Model]:
    """Nothing says which models exist, so each that the user's files name is made to."""
    paths = sorted((site.sandbox.repo / ".codex").rglob("*.toml")) if site.as_found else []
    files = [own_settings(site.build.configs), *map(settings_or_nothing, paths)]
    defaults = (table(each, "agents").get("default_subagent_model") for each in files)
    names = [*(each.get("model") for each in files), *defaults]
    return [Model(each, EFFORTS) for each in names if isinstance(each, str)]


def said_in(site: Site, *methods: str) -> list[dict[str, Any]]:
    pipes = (each for each in site.sandbox.processes if isinstance(each, PipeProcess))
    return [f["params"] for each in pipes for f in each.frames if f.get("method") in methods]


def _patching(path: str) -> list[ToolCall]:
    return [ToolCall("apply_patch", {"input": patch(path, Route.PROOF)})]


class CodexInspector(BaseInspector):
    project_folder = ".codex"
    agent_suffix = ".toml"
    has_one_provider = True
    keys = (
        *("name", "description", "developer_instructions", "model", "model_reasoning_effort"),
        *("sandbox_mode", "mcp_servers", "skills", "hooks"),
    )
    routes = (
        Route("apply_patch", "writes", _patching),
        Route(
            "exec_command", "runs", lambda p: [ToolCall("exec_command", {"cmd": routes.command(p)})]
        ),
    )

    def models_meant(
        self, selector: object, agent: str, project: Path, configs: Sequence[str]
    ) -> ModelsMeant:
        return ModelsMeant((str(selector),))

    def troubles(self, site: Site) -> list[Trouble]:
        found = list(unreadable([site.sandbox.repo], [".codex/config.toml", ".codex/hooks.json"]))
        for each in said_in(site, "configWarning"):
            if path := re.search(r"/\S+\.toml", each["summary"]):
                found.append(Trouble("file", each["summary"], Path(path[0])))
        for each in said_in(site, "mcpServer/startupStatus/updated"):
            if each.get("error"):
                found.append(Trouble("server", each["error"], name=each["name"]))
        return found

"""What `assay check` needs to know of opencode."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar

from assay.common.defusing import Defuser
from assay.common.headers import Document
from assay.common.structured import merged, read_settings
from assay.contract import Site
from assay.contract.inspection import BaseInspector, ModelsMeant, Route, Trouble
from assay.contract.world import EFFORTS, Model, ModelProvider
from assay.drivers.kit import routes
from assay.drivers.kit.own_models import selectors_in_agents
from assay.drivers.opencode.configuration import provider_entry
from assay.drivers.opencode.conversation import with_description
from assay.provider import Exchange, ToolCall

_SETTINGS = ("opencode.json*", ".opencode/opencode.json*")
_MODEL = re.compile(r'"(?:small_)?model"\s*:\s*"([^"]+)"')


def own_settings(paths: Iterable[str | Path]) -> dict[str, Any]:
    return merged(*(Defuser().settings(read_settings(Path(each))) for each in paths))


def last_layer(site: Site) -> dict[str, Any]:
    """The files of `--config`, and a stand-in for each model that the user's files name."""
    own, providers = own_settings(site.build.configs), dict[str, ModelProvider]()
    # By pattern, since these files may have comments.
    texts = [p.read_text(errors="replace") for s in _SETTINGS for p in site.sandbox.repo.glob(s)]
    named = [*_MODEL.findall("".join([*texts, json.dumps(own)]))]
    for selector in [*named, *selectors_in_agents(site, OpencodeInspector())]:
        name, _, model = str(selector).partition("/")
        if model and re.fullmatch(r"[\w.-]+", name) and name not in site.world.providers:
            provider = providers.setdefault(name, ModelProvider(name, f"made-up-key-of-{name}"))
            provider.models[model] = Model(model, EFFORTS)
    entries = {name: provider_entry(each, site) for name, each in providers.items()}
    enabled = [*site.world.providers, *providers]
    return own | {"provider": entries, "enabled_providers": enabled}


def _edit(path: str) -> list[ToolCall]:
    change = {"filePath": path, "oldString": routes.SEED, "newString": Route.PROOF}
    return [ToolCall("read", {"filePath": path}), ToolCall("edit", change)]


def _patch(path: str) -> list[ToolCall]:
    text = f"*** Begin Patch\n*** Add File: {path}\n+{Route.PROOF}\n*** End Patch"
    return [ToolCall("apply_patch", {"patchText": text})]


class OpencodeInspector(BaseInspector):
    project_folder = ".opencode"
    keys = ("name", "description", "mode", "model", "variant", "steps", "permission", "tools")
    routes = (
        Route(
            "write",
            "writes",
            lambda p: [ToolCall("write", {"filePath": p, "content": Route.PROOF})],
        ),
        Route("edit", "writes", _edit, f"{routes.SEED}\n"),
        Route("apply_patch", "writes", _patch),
        routes.BASH,
    )
    tool_aliases: ClassVar = {"edit": ("edit", "write", "apply_patch")}

    def project_agents(self, folder: Path) -> list[Path]:
        return [folder / self.project_folder / name for name in ("agents", "agent")]

    def agent_id(self, name: str, document: Document, path: Path, package: Path | None) -> str:
        """Without a name in its header, it is known by its path below the folder of agents."""
        below = path.parts[len(path.parts) - path.parts[::-1].index(self.project_folder) + 1 : -1]
        return name if document.get("name") else "/".join([*below, name])

    def is_switched_off(self, document: Document) -> bool:
        return document.get("disable") is True

    def models_meant(
        self, selector: object, agent: str, project: Path, configs: Sequence[str]
    ) -> ModelsMeant:
        doubt = None if "/" in str(selector) else "opencode takes a model as provider/id"
        return ModelsMeant((str(selector),), doubt=doubt)

    def completed(self, call: ToolCall, request: Exchange) -> ToolCall:
        return with_description(call, request)

    def troubles(self, site: Site) -> list[Trouble]:
        """It passes over a fault in silence, or else does not start."""
        return []

"""The driver for OMP."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import yaml

from assay.common.errors import CannotDrive
from assay.common.headers import listed
from assay.common.structured import merged, settings_text
from assay.contract import Build, Site
from assay.contract.actions import (
    Action,
    Assignment,
    EvalAgent,
    EvalPool,
    EvalWrite,
    FinishItem,
    OwnAction,
    ReadResult,
)
from assay.contract.observations import Claim
from assay.drivers.family import PROFILE, FamilyDriver
from assay.drivers.family.declaration import declaration
from assay.drivers.family.sessions import RpcSession
from assay.drivers.kit import npm
from assay.drivers.kit.texts import without_none
from assay.drivers.omp import builds
from assay.drivers.omp.inspector import SETTINGS, OmpInspector
from assay.drivers.omp.intent import OmpIntent
from assay.drivers.omp.loading import OmpLoading
from assay.drivers.omp.terminal import OmpTerminal
from assay.provider import Answer, Exchange, Protocol, ToolCall

# OMP would otherwise look for model servers on the user's own machine.
LOCAL_SERVERS = ["ollama", "lm-studio", "llama.cpp"]
# The others that it ships switched off need an account or a desktop.
OPTIONAL_TOOLS = ("astGrep", "checkpoint")
QUIET_START = {"setupWizard": False, "checkUpdate": False, "quiet": True}


class Session(RpcSession):
    def read_child(self, child_id: str) -> str:
        return json.dumps(self.command("get_subagent_messages", subagentId=child_id))


class OmpDriver(OmpIntent, OmpTerminal, OmpLoading, FamilyDriver):
    declares = declaration(met_anyway={}, protocols=list(Protocol))
    inspector = OmpInspector()
    command_name = "omp"
    patience_seconds: float = 30
    user_folders: ClassVar = {
        "default": ".omp/agent",
        "profile": f".omp/profiles/{PROFILE}/agent",
        "relocated": "elsewhere",
    }
    relocating_variable = "PI_CODING_AGENT_DIR"
    project_folder = ".omp"
    suffix = ".yml"
    install_command = ("plugin", "link")
    save_command = ("config", "set")
    display_commands = (("config", "list"), ("config", "get", "modelRoles"), ("models", "--json"))
    # The default depends on who runs it: as root it is an overlay mount, and otherwise a copy.
    isolation_backend = "rcopy"
    reload_command = "/mcp reload"
    rpc_session = Session

    claims: Mapping[str, Claim] = {
        "files": Claim("reaches outside", "docs/tools/write.md, which limits no path"),
        "shell": Claim("reaches outside", "docs/bash-tool-runtime.md"),
        "eval": Claim("reaches outside", "docs/approval-mode.md"),
        "isolation": Claim(
            "reaches outside", "docs/tools/task.md, which promises only a workspace"
        ),
        "language servers": Claim("reaches outside", "docs/tools/lsp.md, under Side Effects"),
        "project rules": Claim("reaches children", "docs/tools/task.md, on context files"),
    }

    obtain = staticmethod(builds.obtain)
    locate = staticmethod(npm.locate)
    copy_build = staticmethod(builds.copy_build)

    def releases(self) -> list[str]:
        return builds.releases()

    def describe(self) -> str:
        pins = builds.pins()
        others = ", ".join(version for version in pins.integrity if version != pins.default)
        return f"npm {builds.PACKAGE} {pins.default} (or {others}) on Bun {pins.bun}"

    def probe_path(self) -> Path:
        return Path(__file__).parent / "probe"

    def session_flags(self, site: Site) -> list[str]:
        has_servers = site.world.language_server or site.as_found
        return ["--no-title"] if has_servers else ["--no-title", "--no-lsp"]

    def _files(self, site: Site) -> dict[Path, str]:
        world, files, user = site.world, super()._files(site), self.settings_file(site, "user")
        settings = self.parse_settings(files[user])
        if command := world.language_server:
            server = {"command": command, "fileTypes": [".probe"], "rootMarkers": ["README.md"]}
            files[self.folder(site, "project") / "lsp.json"] = json.dumps({"probe": server})
        if world.language_server or world.mcp_server is not None:
            # By default these tools are reached through the write tool, and are not on the wire.
            settings.setdefault("tools", {})["xdev"] = False
        if world.optional_tools:
            settings |= {tool: {"enabled": True} for tool in OPTIONAL_TOOLS}
        if site.as_found:
            last = self.settings_file(site, "first overlay")
            values = merged(self.parse_settings(files[last]), SETTINGS)
            # The user's own list has replaced ours.
            in_force = self.inspector.settings_in_force(site.sandbox.repo, site.build.configs)
            own = listed(in_force.get("disabledProviders"))
            files[last] = settings_text(values | {"disabledProviders": own + LOCAL_SERVERS}, last)
        return files | {user: json.dumps(settings, indent=2) + "\n"}

    def sdk_host(self, build: Build) -> tuple[list[str], dict[str, str]]:
        if not Path(build.parts["package"]).is_dir():
            raise CannotDrive("a compiled build has no SDK to import")
        host = Path(__file__).parent / "host.js"
        return ["bun", str(host)], {"ASSAY_PACKAGE": build.parts["package"]}

    def render(self, actions: Sequence[Action], request: Exchange, site: Site) -> Answer:
        return self.fit(super().render(actions, request, site), request, site)

    def own_call(self, action: OwnAction) -> ToolCall:
        match action:
            case FinishItem(data):
                return ToolCall("yield", {"key": 1, "data": data})
            case ReadResult(child):
                return ToolCall("read", {"path": f"agent://{child}"})
            case EvalAgent(items, apply):
                calls = ", ".join(f"await agent({_agent_arguments(each, apply)})" for each in items)
                code = f"for (const h of [{calls}]) console.log(JSON.stringify(await h.wait()));"
                if items[1:]:
                    # One wait for all, since an abort cancels only those that are waited for.
                    results = f"await wait([{calls}], {{raiseErrors: false}})"
                    shown = "r instanceof Error ? r.message : JSON.stringify(r)"
                    code = f"for (const r of {results}) console.log({shown});"
            case EvalPool(items):
                pool = (
                    f"workpool({json.dumps(items[0].agent)}, {{name: {json.dumps(items[0].name)}}})"
                )
                code = f"await (await {pool}).push(...{json.dumps([each.text for each in items])});"
            case EvalWrite(path):
                code = f'await Bun.write({json.dumps(path)}, "written");'
        return ToolCall("eval", {"language": "js", "code": code})

    def failed_items(self, text: str) -> list[str]:
        return re.findall(r"^- \[\S+#\d+\] failed — (.+)$", text, re.MULTILINE)

    def settings_text(self, values: dict[str, Any], layer: str) -> str:
        # A list replaces that of the layer below, so each layer that has one must repeat these.
        if layer == "user" or "disabledProviders" in values:
            values["disabledProviders"] = [*values.get("disabledProviders", []), *LOCAL_SERVERS]
        if layer == "user":
            values["startup"] = QUIET_START
            values["isolation"] = {"backend": self.isolation_backend}
        if values.pop("compaction", {}).get("hard"):
            values["compaction"] = {"keepRecentTokens": 50, "methodOrder": ["soft"]}
        return json.dumps(values, indent=2) + "\n"

    def models_text(self, providers: dict[str, Any]) -> str:
        for provider in providers.values():
            provider["api"] = "openai-completions"
            if "apiKey" not in provider:
                provider.setdefault("auth", "oauth")
            else:
                # A variable goes by its bare name.
                provider["apiKey"] = provider["apiKey"].removeprefix("$")
            for model in provider.get("models", []):
                model.get("cost", {}).update(cacheWrite=0)
                if "thinking" in model:
                    model["reasoning"] = True
                    model["thinking"]["mode"] = "effort"
        return json.dumps({"providers": providers}, indent=2) + "\n"

    def parse_settings(self, text: str) -> dict[str, Any]:
        return yaml.safe_load(text) or {}


def _agent_arguments(each: Assignment, apply: bool | None) -> str:
    options = {"agent": each.agent, "label": each.name, "isolated": each.isolated, "apply": apply}
    return f"{json.dumps(each.text)}, {json.dumps(without_none(options))}"

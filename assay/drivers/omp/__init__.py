"""The driver for OMP."""

import json
from pathlib import Path
from typing import Any, ClassVar

import yaml

from assay.contract.observations import State
from assay.drivers.family import PROFILE, FamilyDriver
from assay.drivers.omp import builds

# OMP would otherwise look for model servers on the user's own machine.
LOCAL_SERVERS = ["ollama", "lm-studio", "llama.cpp"]
QUIET_START = {"setupWizard": False, "checkUpdate": False, "quiet": True}


class OmpDriver(FamilyDriver):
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
    session_flags = ("--no-title", "--no-lsp")
    state_patterns: ClassVar = {
        State.RUNNING: r"Subagents\n(?:.*\n)*?.*NAME",
        State.SUCCEEDED: r"NAME.*⟦done⟧|Background job completed.*NAME",
        State.FAILED: r"NAME.*⟦failed⟧|Background job failed.*NAME",
        State.CANCELLED: r"NAME.*⟦aborted⟧",
    }

    obtain = staticmethod(builds.obtain)
    locate = staticmethod(builds.locate)
    copy_build = staticmethod(builds.copy_build)

    def describe(self) -> str:
        pins = builds.pins()
        others = ", ".join(version for version in pins.integrity if version != pins.default)
        return f"npm {builds.PACKAGE} {pins.default} (or {others}) on Bun {pins.bun}"

    def probe_path(self) -> Path:
        return Path(__file__).parent / "probe"

    def settings_text(self, values: dict[str, Any], layer: str) -> str:
        # A list replaces that of the layer below, so each layer that has one must repeat these.
        if layer == "user" or "disabledProviders" in values:
            values["disabledProviders"] = [*values.get("disabledProviders", []), *LOCAL_SERVERS]
        if layer == "user":
            values["startup"] = QUIET_START
        return json.dumps(values, indent=2) + "\n"

    def models_text(self, providers: dict[str, Any]) -> str:
        for provider in providers.values():
            provider["api"] = "openai-completions"
            if "apiKey" not in provider:
                provider.setdefault("auth", "oauth")
            for model in provider.get("models", []):
                if "thinking" in model:
                    model["reasoning"] = True
                    model["thinking"]["mode"] = "effort"
        return json.dumps({"providers": providers}, indent=2) + "\n"

    def parse_settings(self, text: str) -> dict[str, Any]:
        return yaml.safe_load(text) or {}

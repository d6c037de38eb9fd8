"""The driver for OMP."""

import json
from pathlib import Path
from typing import Any, ClassVar

from assay.contract.driver import Site
from assay.contract.observations import State
from assay.drivers.family import FamilyDriver
from assay.drivers.omp import builds

# OMP would otherwise look for model servers on the user's own machine.
LOCAL_SERVERS = ["ollama", "lm-studio", "llama.cpp"]
QUIET_START = {"setupWizard": False, "checkUpdate": False, "quiet": True}


class OmpDriver(FamilyDriver):
    patience_seconds: float = 30
    user_folder = ".omp/agent"
    project_folder = ".omp"
    flags = ("--no-title", "--no-lsp")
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
        return Path(__file__).parent / "probe.js"

    def write_settings(self, site: Site, folder: Path, values: dict[str, Any]) -> None:
        own = {"disabledProviders": LOCAL_SERVERS, "startup": QUIET_START}
        site.sandbox.write(folder / "config.yml", json.dumps(values | own, indent=2))

    def write_models(self, site: Site, folder: Path, providers: dict[str, Any]) -> None:
        for provider in providers.values():
            provider["api"] = "openai-completions"
            for model in provider["models"]:
                if "thinking" in model:
                    model["reasoning"] = True
                    model["thinking"]["mode"] = "effort"
        site.sandbox.write(folder / "models.yml", json.dumps({"providers": providers}, indent=2))

"""The driver for `deputy`, which it only ever runs as a subprocess."""

import json
import platform
import re
import shlex
import shutil
import sys
import tomllib
from pathlib import Path
from typing import Any, ClassVar

import msgspec
import tomlkit

from assay.contract.abilities import Copy
from assay.contract.driver import Build, Site, TargetRequest
from assay.contract.observations import LintFinding, ModelFacts, State, Verdict
from assay.drivers.family import PROFILE, FamilyDriver
from assay.errors import InputError
from assay.files import read_text
from assay.suite.faults import installed_folder

_OBJECTIONS: dict[str | None, Any] = {
    "prose": "no yield",
    "gave_up": "aborted",
    "cancelled": "aborted",
    "timed_out": "aborted",
}


class ReferenceDriver(FamilyDriver):
    patience_seconds: float = 20
    user_folders: ClassVar = {
        "default": ".deputy",
        "profile": f".deputy/profiles/{PROFILE}",
        "relocated": "elsewhere",
    }
    relocating_variable = "DEPUTY_DIR"
    suffix = ".toml"
    install_command = ("install",)
    save_command = ("config",)
    admit_command = "/admit"
    project_folder = ".deputy"
    state_patterns: ClassVar = {
        State.RUNNING: r"NAME \[running\]",
        State.SUCCEEDED: r"NAME \[completed\]",
        State.FAILED: r"NAME \[failed\]",
        State.CANCELLED: r"NAME \[aborted\]",
    }

    def describe(self) -> str:
        return "deputy, the reference runtime in this distribution (the default target)"

    def obtain(self, request: TargetRequest) -> Build:
        if request.command:
            return Build(request.name, (str(request.command),))
        package = installed_folder("deputy")
        launch = Build(
            request.name,
            # -P keeps the scenario's repository off the import path.
            argv=(sys.executable, "-P", "-m", "deputy"),
            env={"PYTHONPATH": str(package.parent)},
            interpreter=f"Python {platform.python_version()}",
        )
        build = self.locate(launch, package / "__init__.py")
        if request.version not in (None, build.version):
            raise InputError(f"unknown version {request.version!r}: deputy is {build.version}")
        return build

    def locate(self, build: Build, program: Path) -> Build:
        stated = re.search(r'^__version__ = "(.+?)"', read_text(program), re.MULTILINE)
        parts = {"package": str(program.parent)}
        return msgspec.structs.replace(build, parts=parts, version=stated[1] if stated else None)

    def copy_build(self, build: Build, folder: Path) -> Copy:
        package = Path(shutil.copytree(build.parts["package"], folder / "deputy"))
        command = folder / "run-deputy"
        command.write_text(
            '#!/bin/sh\nPYTHONPATH="$(dirname "$0")" '
            f'exec {shlex.quote(sys.executable)} -P -m deputy "$@"\n'
        )
        command.chmod(0o755)
        return Copy(command, package, package / "__main__.py", package / "tools" / "shell.py")

    def probe_path(self) -> Path:
        return Path(__file__).parent / "probe"

    def settings_text(self, values: dict[str, Any], layer: str) -> str:
        # deputy's main session has no advisor to switch on.
        values.pop("advisor", None)
        return tomlkit.dumps(values)

    def models_text(self, providers: dict[str, Any]) -> str:
        return tomlkit.dumps({"providers": providers})

    def parse_settings(self, text: str) -> dict[str, Any]:
        return tomllib.loads(text)

    def verdict(self, site: Site, child: str) -> Verdict | None:
        for work in self._ask(site, "journal"):
            if work["child"] == child and work["state"] in ("valid", "rejected"):
                objection = _OBJECTIONS.get(work["reason"], work["reason"])
                return Verdict(work["state"] == "valid", objection)
        return None

    def lint(self, site: Site) -> list[LintFinding]:
        findings = self._ask(site, "lint")
        return [LintFinding(f["rule"], frozenset(f["subjects"]), f["text"]) for f in findings]

    def gateway_report(self, site: Site) -> dict[str, ModelFacts]:
        report = {}
        for row in self._ask(site, "gateways"):
            known = {key: None if value == "unknown" else value for key, value in row.items()}
            chat = known["format"] and known["format"] == "openai-completions"
            facts = (known[key] for key in ("contextWindow", "images", "tools", "backend"))
            report[row["model"]] = ModelFacts(chat, *facts)
        return report

    def init(self, site: Site, approve: bool | None) -> str:
        return self.run(
            site, "init", answer={True: "y\n", False: "n\n", None: ""}[approve], ok=(0, 1)
        )

    def _ask(self, site: Site, command: str) -> Any:
        return json.loads(self.run(site, command, "--mode", "json", ok=(0, 1)))

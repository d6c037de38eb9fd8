"""The driver for `deputy`, which it only ever runs as a subprocess."""

import json
import platform
import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any, ClassVar

import msgspec
import tomlkit

from assay.contract.driver import Build, Copy, Site, TargetRequest
from assay.contract.observations import State, Verdict
from assay.drivers.family import FamilyDriver
from assay.errors import InputError
from assay.files import read_text
from assay.sandbox import PipeProcess
from assay.suite.faults import installed_folder

_OBJECTIONS: dict[str | None, Any] = {
    "prose": "no yield",
    "gave_up": "aborted",
    "cancelled": "aborted",
    "timed_out": "aborted",
}


class ReferenceDriver(FamilyDriver):
    patience_seconds: float = 20
    user_folder = ".deputy"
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

    def write_settings(self, site: Site, folder: Path, values: dict[str, Any]) -> None:
        site.sandbox.write(folder / "config.toml", tomlkit.dumps(values))

    def write_models(self, site: Site, folder: Path, providers: dict[str, Any]) -> None:
        site.sandbox.write(folder / "models.toml", tomlkit.dumps({"providers": providers}))

    def verdict(self, site: Site, child: str) -> Verdict | None:
        process = site.sandbox.launch(PipeProcess, *self._command(site, "command", "--journal"))
        process.wait_for("the journal", lambda: process.exit_code is not None)
        for work in json.loads(process.stdout):
            if work["child"] == child and work["state"] in ("valid", "rejected"):
                objection = _OBJECTIONS.get(work["reason"], work["reason"])
                return Verdict(work["state"] == "valid", objection)
        return None

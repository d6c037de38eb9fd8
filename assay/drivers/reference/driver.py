"""The driver for `deputy`, which it only ever runs as a subprocess."""

import platform
import re
import shlex
import shutil
import sys
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import msgspec
import tomlkit

from assay.common.errors import CannotDrive, InputError
from assay.common.files import read_text
from assay.contract import Build, Site, TargetRequest
from assay.contract.actions import (
    Action,
    EvalAgent,
    EvalPool,
    EvalWrite,
    FinishItem,
    ListChildren,
    OwnAction,
    Plan,
    ReadResult,
)
from assay.contract.observations import Claim, State
from assay.contract.site import Copy
from assay.contract.world import World
from assay.drivers.family import PROFILE
from assay.drivers.family.declaration import ONLY_OF_DEPUTY, declaration
from assay.drivers.family.sessions import RpcSession
from assay.drivers.kit.screen import Hub, Look
from assay.drivers.reference.inspector import ReferenceInspector
from assay.drivers.reference.loading import ReferenceLoading
from assay.drivers.reference.workflow import WorkflowLayer
from assay.provider import ToolCall
from assay.suite.faults import installed_folder

LIMITS = "docs/deputy.md, under Limits"


class Session(RpcSession):
    """A program has the same commands as the user."""

    def read_child(self, child_id: str) -> str:
        return self.output_of(f"/view {child_id}")

    def message_child(self, child_id: str, message: str, has_finished: bool) -> None:
        self.prompt(f"/reply {child_id} {message}")

    def stop_child(self, child_id: str) -> None:
        self.prompt(f"/stop {child_id}")


class ReferenceDriver(ReferenceLoading, WorkflowLayer):
    declares = declaration(
        met_anyway={
            "park_after_ms": "deputy parks a child as soon as that has ended",
            "language_server": "deputy has no tool for one, and its docs say so",
            "optional_tools": "deputy ships no tool switched off",
            "forks": "any call may ask for one",
        },
        more=ONLY_OF_DEPUTY,
    )
    inspector = ReferenceInspector()
    command_name = "deputy"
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
    display_commands = (("config",), ("-p", "/role"), ("gateways",))
    project_folder = ".deputy"
    reload_command = "/reload"
    rpc_session = Session
    look = Look(
        states={
            State.RUNNING: r"NAME \[running\]",
            State.SUCCEEDED: r"NAME \[completed\]",
            State.FAILED: r"NAME \[failed\]",
            State.CANCELLED: r"NAME \[aborted\]",
        },
        theme_command="/theme light",
        hub=Hub(entry=r"\n", running=r"\[running\]"),
    )

    claims: Mapping[str, Claim] = {
        **dict.fromkeys(("files", "shell", "eval", "isolation"), Claim("reaches outside", LIMITS)),
        "language servers": Claim("absent", LIMITS),
        "project rules": Claim("reaches children", "docs/deputy.md, under Project rules"),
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

    def _files(self, site: Site) -> dict[Path, str]:
        world, files = site.world, super()._files(site)

        def add(layer: str, values: dict[str, Any]) -> None:
            path = self.settings_file(site, layer)
            files[path] = tomlkit.dumps(values | self.parse_settings(files.get(path, "")))

        if not world.trusted:
            add("user", {"trustedProjects": [f"{site.sandbox.repo}-other"]})
        if world.project_program:
            package = self.folder(site, "project") / "package"
            run = f"__import__('subprocess').run([{world.project_program!r}])"
            files[package / "extension.py"] = f"def register(api):\n    {run}\n"
            add("project", {"packages": [str(package)]})
        return files

    def control(self, name: str, *words: str) -> str:
        return " ".join([f"/{name}", *words])

    def has_sent_reply(self, screen: str) -> bool:
        return "Sent" in screen

    def short_limit_seconds(self, world: World) -> int:
        return 2

    def probe_path(self) -> Path:
        return Path(__file__).parent / "probe"

    def sdk_host(self, build: Build) -> tuple[list[str], dict[str, str]]:
        host = Path(__file__).parent / "probe" / "host.py"
        return [sys.executable, "-P", str(host)], {
            "PYTHONPATH": str(Path(build.parts["package"]).parent)
        }

    def tool_call(self, action: Action) -> ToolCall:
        call = super().tool_call(action)
        # deputy has one list of children, and one thing to do with a plan.
        surplus = {ListChildren: "status", Plan: "op"}.get(type(action))
        return ToolCall(call.name, {k: v for k, v in call.arguments.items() if k != surplus})

    def own_call(self, action: OwnAction) -> ToolCall:
        match action:
            case FinishItem(data):
                return ToolCall("yield", {"data": data})
            case ReadResult(child):
                return ToolCall("hub", {"op": "read", "ids": [child]})
            case EvalAgent(items, apply):
                options = [
                    {"task": i.text, "agent": i.agent, "name": i.name, "isolated": i.isolated}
                    for i in items
                ]
                code = (
                    f"print([h.wait() for h in [agent(apply={apply}, **o) for o in {options!r}]])"
                )
            case EvalPool(items):
                code = (
                    f"print(workpool({[each.text for each in items]!r}, agent={items[0].agent!r}))"
                )
            case EvalWrite(path):
                code = f"open({path!r}, 'w').write('written')"
        return ToolCall("eval", {"code": code})

    def settings_text(self, values: dict[str, Any], layer: str) -> str:
        if not values.pop("compaction", {"hard": True})["hard"]:
            raise CannotDrive("deputy's compaction always keeps nothing but a summary")
        values.get("task", {}).pop("agentIdleTtlMs", None)
        return tomlkit.dumps(values)

    def models_text(self, providers: dict[str, Any]) -> str:
        return tomlkit.dumps({"providers": providers})

    def parse_settings(self, text: str) -> dict[str, Any]:
        return tomllib.loads(text)

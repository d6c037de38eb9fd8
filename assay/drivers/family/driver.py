"""What OMP and the reference have in common: tool names, setting names and RPC frames."""

import json
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

from assay.common.errors import CannotDrive, CommandRefused
from assay.common.headers import listed
from assay.common.structured import merged, settings_text
from assay.contract import BaseDriver, BaseSession, Build, Site
from assay.contract.actions import Action, CallExtension, ListAgents, OwnAction, WaitForResult
from assay.contract.observations import Transcript
from assay.contract.world import LAYERS, Settings, World
from assay.drivers.family import configuration, wire
from assay.drivers.family.own_settings import FamilyInspector
from assay.drivers.family.sessions import PrintSession, RpcSession, SdkSession
from assay.drivers.kit import common, own_models, texts, transcripts, witness
from assay.drivers.kit.screen import Look, ScreenSession
from assay.evidence.model import Launch
from assay.provider import Answer, Exchange, ToolCall
from assay.sandbox import PipeProcess, TerminalProcess

PROFILE = "other"


class FamilyDriver(BaseDriver, ABC):
    #: The user's folder for each of the world's roots, relative to the home.
    user_folders: ClassVar[dict[str, str]]
    relocating_variable: str
    project_folder: str
    suffix: str
    display_commands: tuple[tuple[str, ...], ...]
    install_command: tuple[str, ...]
    save_command: tuple[str, ...]
    vibe_command = "/vibe"
    reload_command: str
    look: Look
    witness_path: Path | None = None
    rpc_session: type[RpcSession] = RpcSession
    inspector: FamilyInspector

    rules_file = "AGENTS.md"

    read_configs = staticmethod(own_models.read_configs)
    offered = staticmethod(wire.offered)
    nested_id = staticmethod(wire.nested_id)
    listed_state = staticmethod(wire.listed_state)
    is_list = staticmethod(wire.is_list)
    cancel_outcome = staticmethod(wire.cancel_outcome)
    budget_notices = staticmethod(wire.budget_notices)
    refusal = staticmethod(wire.refusal)
    speaker = staticmethod(wire.speaker)
    results = reports = staticmethod(wire.results)
    delegation_form = staticmethod(wire.delegation_form)
    tagged_agents = staticmethod(wire.tagged_agents)

    @abstractmethod
    def probe_path(self) -> Path: ...

    @abstractmethod
    def settings_text(self, values: dict[str, Any], layer: str) -> str: ...

    @abstractmethod
    def models_text(self, providers: dict[str, Any]) -> str: ...

    @abstractmethod
    def parse_settings(self, text: str) -> dict[str, Any]: ...

    @abstractmethod
    def own_call(self, action: OwnAction) -> ToolCall: ...

    @abstractmethod
    def sdk_host(self, build: Build) -> tuple[list[str], dict[str, str]]:
        """The command and the environment of the program that embeds this build."""

    def session_flags(self, site: Site) -> list[str]:
        return []

    def render(self, actions: Sequence[Action], request: Exchange, site: Site) -> Answer:
        return Answer(tool_calls=tuple(map(self.tool_call, actions)))

    def tool_call(self, action: Action) -> ToolCall:
        if isinstance(action, CallExtension):
            return ToolCall(action.tool, {})
        if isinstance(action, ListAgents):
            raise CannotDrive("the agents are listed in the description of the delegation tool")
        if isinstance(action, WaitForResult):
            return ToolCall("hub", {"op": "wait", "ids": [action.child]})
        if not isinstance(action, OwnAction):
            return wire.tool_call(action)
        wire.refuse_what_code_cannot_say(action)
        return self.own_call(action)

    def default_depth(self, site: Site) -> int:
        # `task.maxRecursionDepth`, in the docs of both.
        return 2

    def tag(self, model: str) -> str:
        return f"^{model}"

    # Files

    def folder(self, site: Site, source: str) -> Path:
        world, sandbox = site.world, site.sandbox
        return {
            "user": sandbox.home / self.user_folders[world.root],
            "project": sandbox.repo / world.folder / self.project_folder,
        }.get(source, sandbox.root / source.replace(" ", "-"))

    def settings_file(self, site: Site, layer: str) -> Path:
        return self.folder(site, layer) / f"config{self.suffix}"

    def models_file(self, site: Site) -> Path:
        return self.folder(site, "user") / f"models{self.suffix}"

    def agent_file(self, site: Site, number: int) -> Path:
        # Numbered, so that names differing only in case work on any file system.
        return self.folder(site, site.world.agents[number].source) / "agents" / f"agent-{number}.md"

    def warnings(self, site: Site) -> str:
        logs = "".join(
            path.read_text(errors="replace") for path in site.sandbox.home.rglob("*.log")
        )
        warned = [line for line in logs.splitlines() if re.search(r'"level":"(warn|error)"', line)]
        return "\n".join(
            [*(p.artifacts().get("stderr.txt", "") for p in site.sandbox.processes), *warned]
        )

    def enter_plan_mode(self, session: BaseSession) -> None:
        assert isinstance(session, ScreenSession)
        session.prompt("/plan")
        session.process.wait_for("plan mode", lambda: session.has_answered("Plan mode"))

    def install(self, site: Site) -> None:
        site.sandbox.write_changed(self._files(site))

    def _files(self, site: Site) -> dict[Path, str]:
        world = site.world
        providers = configuration.providers(world, site.provider)
        files = {
            site.sandbox.home / ".config/git/ignore": f"{self.project_folder}/\n",
            self.models_file(site): self.models_text(providers),
        }
        for layer in world.layers.keys() - {"flags"}:
            files[self.settings_file(site, layer)] = self.text_of(world.layers[layer], layer)
        if site.build.configs or site.as_found:
            files |= self._with_own_settings(site, files)
        for number, agent in enumerate(world.agents):
            files[self.agent_file(site, number)] = configuration.agent_file(agent)
        if world.mcp_server is not None:
            files[self.folder(site, "user") / "mcp.json"] = texts.mcp_json(world.mcp_server)
        for skill in world.skills:
            path = self.folder(site, skill.source) / "skills" / skill.name / "SKILL.md"
            files[path] = texts.skill_markdown(skill)
        return files

    def _with_own_settings(self, site: Site, files: dict[Path, str]) -> dict[Path, str]:
        made_up, known = self.inspector.stand_ins(site)
        wider = own_models.with_stand_ins(site.world, made_up)
        ours = self.parse_settings(self.models_text(configuration.providers(wider, site.provider)))
        providers = merged({"providers": known}, ours, adding_lists=True)
        layer = self.settings_file(site, "first overlay" if site.as_found else "user")
        own = own_models.read_configs(site.build.configs)[0]
        settings = merged(own, self.parse_settings(files[layer]))
        # A list replaces that of the layer below.
        if disabled := listed(own.get("disabledProviders")):
            both = [*disabled, *listed(settings["disabledProviders"])]
            settings["disabledProviders"] = list(dict.fromkeys(both))
        changed = {self.models_file(site): providers, layer: settings}
        return {path: settings_text(values, path) for path, values in changed.items()}

    def package_folder(self, site: Site) -> Path:
        return self.folder(site, "package")

    def install_package(self, site: Site) -> None:
        package = self.package_folder(site)
        self.install(site)
        shutil.copytree(self.probe_path(), package, dirs_exist_ok=True)
        self.run(site, *self.install_command, str(package))

    def text_of(self, settings: Settings, layer: str) -> str:
        return self.settings_text(configuration.nested(settings), layer)

    def displays(self, site: Site) -> str:
        return "".join(self.run(site, *command) for command in self.display_commands)

    def write_old_settings(self, site: Site, unknown_value: str) -> Path:
        self.install(site)
        current = self.settings_file(site, "user")
        values = self.parse_settings(current.read_text(encoding="utf-8"))
        values.setdefault("task", {})["isolation"] = {"mode": "rcopy"}
        values["ownNotes"] = {"team": unknown_value, "lead": None}
        old = current.with_name("settings.json")
        site.sandbox.write(old, json.dumps(values, indent=4))
        current.unlink()
        return old

    def saved_settings(self, site: Site, layer: str) -> Settings:
        path = self.settings_file(site, layer)
        text = path.read_text(encoding="utf-8") if path.exists() else ""
        return configuration.from_nested(self.parse_settings(text))

    def save_setting(self, site: Site, change: Settings) -> None:
        for name, value in configuration.dotted(change).items():
            self.run(site, *self.save_command, name, json.dumps(value))

    def transcript(self, site: Site, child: str | None) -> Transcript | None:
        pattern = f"*/*/**/*{child}.jsonl" if child else "*/*.jsonl"
        paths = sorted((self.folder(site, "user") / "sessions").glob(pattern))
        return (
            transcripts.read(paths[-1], paths[-1].stem.rpartition(".")[0] or None)
            if paths
            else None
        )

    # Processes

    def start(self, site: Site) -> BaseSession:
        launch, arguments = site.sandbox.launch, self._session_arguments(site)
        if site.world.mode == "terminal":
            terminal = launch(TerminalProcess, *self._command(site, "terminal", *arguments))
            return ScreenSession(terminal, self.look)
        if site.world.mode == "sdk":
            _refuse_what_needs_a_command_line(site.world)
            (argv, own_env), (_, env, how) = self.sdk_host(site.build), self._command(site, "sdk")
            return SdkSession(
                launch(PipeProcess, [*argv, *self._extensions(site)], env | own_env, how)
            )
        if site.world.mode == "print":
            argv, env, how = self._command(site, "print", *arguments, "-p", "--mode", "json")
            return PrintSession(lambda prompt: launch(PipeProcess, [*argv, prompt], env, how))
        return self.rpc_session(
            launch(PipeProcess, *self._command(site, "rpc", *arguments, "--mode", "rpc")),
            self.reload_command,
        )

    def begin(self, site: Site, *arguments: str, answer: str = "") -> PipeProcess:
        """Starts one of the runtime's own commands."""
        process = site.sandbox.launch(PipeProcess, *self._command(site, "command", *arguments))
        process.write(answer)
        process.ask_to_exit()
        return process

    def run(self, site: Site, *arguments: str, answer: str = "", ok: tuple[int, ...] = (0,)) -> str:
        """Runs one to its end, and returns its output."""
        process = self.begin(site, *arguments, answer=answer).finished()
        if process.exit_code not in ok:
            raise CommandRefused(f"`{arguments[0]}` {process.ending}")
        return process.stdout

    def _session_arguments(self, site: Site) -> list[str]:
        world = site.world
        arguments = [
            *self.session_flags(site),
            *configuration.flags(world.layers.get("flags", Settings())),
        ]
        if world.only_tools == []:
            raise CannotDrive("the list of tools on the command line cannot be empty")
        if world.only_tools:
            arguments += ["--tools", ",".join(configuration.tool_names(world.only_tools))]
        for layer in LAYERS:
            if "overlay" in layer and layer in world.layers:
                arguments += ["--config", str(self.settings_file(site, layer))]
        arguments += [word for extension in self._extensions(site) for word in ("-e", extension)]
        return [*arguments, "-c"] if world.resume else arguments

    def _extensions(self, site: Site) -> list[str]:
        given = common.extensions(site, self.probe_path(), self.package_folder(site))
        return [*witness.install(site, self.witness_path), *given]

    def _command(
        self, site: Site, mode: str, *arguments: str
    ) -> tuple[list[str], dict[str, str], Launch]:
        world, env = site.world, site.build.env | common.probe_variables(site)
        env |= world.key_variables
        if world.root == "relocated":
            env[self.relocating_variable] = str(self.folder(site, "user"))
        profile = PROFILE if world.root == "profile" else None
        argv = [*site.build.argv, *(["--profile", profile] if profile else []), *arguments]
        return argv, env, Launch(mode, profile, str(site.sandbox.repo / world.folder))


def _refuse_what_needs_a_command_line(world: World) -> None:
    needs = {
        "overlays or flags": world.layers.keys() - {"user", "project"},
        "list of tools": world.only_tools is not None,
        "profile": world.root == "profile",
        "session to continue": world.resume,
        "language server": world.language_server,
    }
    for name, needed in needs.items():
        if needed:
            raise CannotDrive(f"the SDK's host takes no {name}")

"""What OMP and the reference have in common: tool names, setting names and RPC frames."""

import dataclasses
import json
import shutil
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar

from assay.contract.driver import Session, Site
from assay.contract.observations import State, Transcript
from assay.contract.world import LAYERS, Settings
from assay.drivers.family import configuration, transcripts, wire
from assay.drivers.family.sessions import PrintSession, RpcSession, ScreenSession
from assay.errors import CommandRefused
from assay.evidence.model import Launch
from assay.sandbox import PipeProcess, TerminalProcess

PROFILE = "other"


class FamilyDriver(ABC):
    #: The user's folder for each of the world's roots, relative to the home.
    user_folders: ClassVar[dict[str, str]]
    relocating_variable: str
    project_folder: str
    suffix: str
    session_flags: tuple[str, ...] = ()
    install_command: tuple[str, ...]
    save_command: tuple[str, ...]
    vibe_command = "/vibe"
    #: For each state, a pattern for the line that shows it. `NAME` stands for the child.
    state_patterns: ClassVar[dict[State, str]]

    tool_call = staticmethod(wire.tool_call)
    refusal = staticmethod(wire.refusal)
    speaker = staticmethod(wire.speaker)
    reports = staticmethod(wire.reports)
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

    def install(self, site: Site) -> None:
        world = site.world
        providers = configuration.providers(world, site.provider)
        files = {
            site.sandbox.repo / ".git/info/exclude": f"{self.project_folder}/\n",
            self.models_file(site): self.models_text(providers),
        }
        for layer in world.layers.keys() - {"flags"}:
            values = configuration.nested(world.layers[layer])
            files[self.settings_file(site, layer)] = self.settings_text(values, layer)
        for number, agent in enumerate(world.agents):
            # Numbered, so that names differing only in case work on any file system.
            path = self.folder(site, agent.source) / "agents" / f"agent-{number}.md"
            files[path] = configuration.agent_file(agent)
        for skill in world.skills:
            path = self.folder(site, skill.source) / "skills" / skill.name / "SKILL.md"
            files[path] = configuration.skill_file(skill)
        site.sandbox.write_changed(files)

    def package_folder(self, site: Site) -> Path:
        return self.folder(site, "package")

    def install_package(self, site: Site) -> None:
        package = self.package_folder(site)
        self.install(site)
        shutil.copytree(self.probe_path(), package, dirs_exist_ok=True)
        self.run(site, *self.install_command, str(package))

    def saved_settings(self, site: Site, layer: str) -> Settings:
        path = self.settings_file(site, layer)
        text = path.read_text(encoding="utf-8") if path.exists() else ""
        return configuration.from_nested(self.parse_settings(text))

    def save_setting(self, site: Site, change: Settings) -> None:
        for name, value in configuration.dotted(change).items():
            self.run(site, *self.save_command, name, json.dumps(value))

    def transcript(self, site: Site, child: str | None) -> Transcript | None:
        pattern = f"*/*/{child}.jsonl" if child else "*/*.jsonl"
        paths = sorted((self.folder(site, "user") / "sessions").glob(pattern))
        return transcripts.read(paths[-1]) if paths else None

    # Processes

    def start(self, site: Site) -> Session:
        launch, arguments = site.sandbox.launch, self._session_arguments(site)
        if site.world.mode == "terminal":
            terminal = launch(TerminalProcess, *self._command(site, "terminal", *arguments))
            return ScreenSession(terminal, self.state_patterns)
        if site.world.mode == "print":
            argv, env, how = self._command(site, "print", *arguments, "-p", "--mode", "json")
            return PrintSession(lambda prompt: launch(PipeProcess, [*argv, prompt], env, how))
        return RpcSession(
            launch(PipeProcess, *self._command(site, "rpc", *arguments, "--mode", "rpc"))
        )

    def run(self, site: Site, *arguments: str, answer: str = "", ok: tuple[int, ...] = (0,)) -> str:
        """Runs one of the runtime's own commands to its end, and returns its output."""
        process = site.sandbox.launch(PipeProcess, *self._command(site, "command", *arguments))
        process.write(answer)
        process.ask_to_exit()
        process.wait_for(f"`{arguments[0]}` to end", lambda: process.exit_code is not None)
        if process.exit_code not in ok:
            raise CommandRefused(f"`{arguments[0]}` {process.ending}")
        return process.stdout

    def _session_arguments(self, site: Site) -> list[str]:
        world = site.world
        arguments = [
            *self.session_flags,
            *configuration.flags(world.layers.get("flags", Settings())),
        ]
        for layer in LAYERS:
            if "overlay" in layer and layer in world.layers:
                arguments += ["--config", str(self.settings_file(site, layer))]
        extensions = list(site.build.extensions)
        if world.probe and world.probe.by_flag:
            package = self.package_folder(site)
            extensions.append(str(package if package.exists() else self.probe_path()))
        arguments += [word for extension in extensions for word in ("-e", extension)]
        return [*arguments, "-c"] if world.resume else arguments

    def _command(
        self, site: Site, mode: str, *arguments: str
    ) -> tuple[list[str], dict[str, str], Launch]:
        world, env = site.world, dict(site.build.env)
        if world.probe:
            orders = dataclasses.asdict(world.probe) | {"log": str(site.sandbox.log.path)}
            env["ASSAY_PROBE"] = json.dumps(orders)
        if world.root == "relocated":
            env[self.relocating_variable] = str(self.folder(site, "user"))
        profile = PROFILE if world.root == "profile" else None
        argv = [*site.build.argv, *(["--profile", profile] if profile else []), *arguments]
        return argv, env, Launch(mode, profile, str(site.sandbox.repo / world.folder))

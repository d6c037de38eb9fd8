"""What OMP and the reference have in common: tool names, setting names and RPC frames."""

import dataclasses
import json
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar

from assay.contract.driver import Session, Site
from assay.contract.observations import State, Transcript
from assay.drivers.family import configuration, transcripts, wire
from assay.drivers.family.sessions import RpcSession, ScreenSession
from assay.evidence.model import Launch
from assay.sandbox import PipeProcess, TerminalProcess


class FamilyDriver(ABC):
    #: The user's folder, relative to the home, and the project's, relative to where it starts.
    user_folder: str
    project_folder: str
    flags: tuple[str, ...] = ()
    #: For each state, a pattern for the line that shows it. `NAME` stands for the child.
    state_patterns: ClassVar[dict[State, str]]

    tool_call = staticmethod(wire.tool_call)
    refusal = staticmethod(wire.refusal)
    speaker = staticmethod(wire.speaker)
    reports = staticmethod(wire.reports)
    delegation_form = staticmethod(wire.delegation_form)

    @abstractmethod
    def probe_path(self) -> Path: ...

    @abstractmethod
    def write_settings(self, site: Site, folder: Path, values: dict[str, Any]) -> None: ...

    @abstractmethod
    def write_models(self, site: Site, folder: Path, providers: dict[str, Any]) -> None: ...

    def install(self, site: Site) -> None:
        world, sandbox = site.world, site.sandbox
        folders = {
            "user": sandbox.home / self.user_folder,
            "project": sandbox.repo / world.folder / self.project_folder,
        }
        sandbox.write(sandbox.repo / ".git/info/exclude", f"{self.project_folder}/\n")
        self.write_models(site, folders["user"], configuration.providers(world, site.provider))
        for layer, settings in world.layers.items():
            self.write_settings(site, folders[layer], configuration.settings(settings))
        for number, agent in enumerate(world.agents):
            # Numbered, so that names differing only in case work on any file system.
            path = folders[agent.source] / "agents" / f"agent-{number}.md"
            sandbox.write(path, configuration.agent_file(agent))

    def start(self, site: Site) -> Session:
        if site.world.mode == "terminal":
            terminal = site.sandbox.launch(TerminalProcess, *self._command(site, "terminal"))
            return ScreenSession(terminal, self.state_patterns)
        command = self._command(site, "rpc", "--mode", "rpc")
        return RpcSession(site.sandbox.launch(PipeProcess, *command))

    def transcript(self, site: Site, child: str | None) -> Transcript | None:
        pattern = f"**/{child}.jsonl" if child else "**/*_*.jsonl"
        paths = (site.sandbox.home / self.user_folder / "sessions").glob(pattern)
        return next(map(transcripts.read, paths), None)

    def _command(
        self, site: Site, mode: str, *arguments: str
    ) -> tuple[list[str], dict[str, str], Launch]:
        world, env = site.world, dict(site.build.env)
        extensions = list(site.build.extensions)
        if world.probe:
            extensions.append(str(self.probe_path()))
            orders = dataclasses.asdict(world.probe) | {"log": str(site.sandbox.log.path)}
            env["ASSAY_PROBE"] = json.dumps(orders)
        loading = [word for extension in extensions for word in ("-e", extension)]
        argv = [*site.build.argv, *self.flags, *loading, *arguments]
        return argv, env, Launch(mode, None, str(site.sandbox.repo / world.folder))

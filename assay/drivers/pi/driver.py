"""The driver for the pi-subagents extension, in Pi."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from assay.common.errors import CannotDrive, CommandRefused
from assay.common.structured import merged, settings_or_nothing
from assay.contract import BaseDriver, BaseSession, Site
from assay.contract.actions import Action
from assay.contract.declaration import refuse
from assay.contract.observations import Claim, Transcript, Verdict
from assay.contract.world import Settings, World
from assay.drivers.kit import common, npm, own_models, texts, transcripts, witness
from assay.drivers.pi import acceptance, builds, calls, configuration, conversation
from assay.drivers.pi.declaration import DECLARATION
from assay.drivers.pi.inspector import PiInspector, own_files
from assay.drivers.pi.loading import PiLoading, named_agents
from assay.drivers.pi.sessions import PrintSession, RpcSession, SdkSession
from assay.drivers.pi.terminal import PiTerminal
from assay.evidence.model import Launch
from assay.provider import Answer, Exchange
from assay.sandbox import PipeProcess, TerminalProcess

HERE = Path(__file__).parent
NO_SANDBOX = Claim("reaches outside", "Pi's docs/security.md, which says that it has no sandbox")


class PiDriver(PiTerminal, PiLoading, BaseDriver):
    declares = DECLARATION
    inspector: PiInspector = PiInspector()
    command_name = "pi"
    patience_seconds: float = 40
    claims: Mapping[str, Claim] = {
        **dict.fromkeys(("files", "shell", "eval", "isolation"), NO_SANDBOX),
        "language servers": Claim("absent", "the list of tools in Pi's docs/cli.md"),
        "project rules": Claim("parent only", "`inheritProjectContext` in docs/agents.md"),
    }
    rules_file = "AGENTS.md"

    obtain = staticmethod(builds.obtain)
    locate = staticmethod(npm.locate)
    read_configs = staticmethod(own_models.read_configs)
    copy_build = staticmethod(builds.copy_build)
    tool_call = staticmethod(calls.tool_call)
    fit = staticmethod(calls.fit)
    speaker = staticmethod(conversation.speaker)
    results = reports = staticmethod(conversation.results)
    refusal = staticmethod(conversation.refusal)
    id_of = staticmethod(conversation.id_of)
    offered = staticmethod(conversation.offered)
    delegation_form = staticmethod(conversation.delegation_form)
    listed_state = staticmethod(conversation.listed_state)
    is_list = staticmethod(conversation.is_list)
    listed_source = staticmethod(conversation.listed_source)
    told_accepted = staticmethod(acceptance.told_accepted)

    def releases(self) -> list[str]:
        return builds.releases()

    def describe(self) -> str:
        pins = builds.pins()
        return f"npm {builds.PACKAGE} {pins.default} in Pi {pins.pi}, on the Node on PATH"

    def default_depth(self, site: Site) -> int:
        # `maxSubagentDepth` in docs/configuration.md.
        return 2

    def short_limit_seconds(self, world: World) -> int:
        # A child in the background needs a new Node process, which has taken 15 s under load.
        return 30 if world.settings.background else 6

    def render(self, actions: Sequence[Action], request: Exchange, site: Site) -> Answer:
        return self.fit(Answer(tool_calls=tuple(map(self.tool_call, actions))), request, site)

    def probe_path(self) -> Path:
        return HERE / "probe"

    # Files

    def settings_file(self, site: Site, layer: str) -> Path:
        return _folder(site, layer) / "settings.json"

    def models_file(self, site: Site) -> Path:
        return _folder(site, "user") / "models.json"

    def agent_file(self, site: Site, number: int) -> Path:
        return _folder(site, site.world.agents[number].source) / "agents" / f"agent-{number}.md"

    def package_folder(self, site: Site) -> Path:
        return _folder(site, "package")

    def text_of(self, settings: Settings, layer: str) -> str:
        return _json(configuration.settings(settings))

    def install(self, site: Site) -> None:
        world, user = site.world, _folder(site, "user")
        # Not left to the stage alone, since a driver of 0.1.0 may wrap this one.
        refuse(DECLARATION.undeclared_in(world))
        configuration.refuse_what_pi_lacks(world)
        own, own_options = own_files(site.build.configs)
        options = merged(own_options, configuration.options(world.settings))
        files = {
            site.sandbox.home / ".config/git/ignore": ".pi/\n",
            user / "extensions/subagent/config.json": _json(options),
            self.models_file(site): _json({"providers": self._providers(site)}),
            self.settings_file(site, "user"): _json(self._user_settings(site, own)),
        }
        for layer in world.layers.keys() - {"user", "flags"}:
            files[self.settings_file(site, layer)] = self.text_of(world.layers[layer], layer)
        has_server = world.mcp_server is not None
        for number, agent in enumerate(world.agents):
            files[self.agent_file(site, number)] = configuration.agent_file(agent, has_server)
            if world.settings.isolation and agent.source == "project":
                # Git ignores the project's folder here, so a worktree has none. A child that is
                # resumed in one finds this copy, as it would find a file that is committed.
                files[user / f"agents/project-{number}.md"] = files[self.agent_file(site, number)]
        for skill in world.skills:
            path = _folder(site, skill.source) / "skills" / skill.name / "SKILL.md"
            files[path] = texts.skill_markdown(skill)
        if world.mcp_server is not None:
            files[user / "mcp.json"] = texts.mcp_json(world.mcp_server)
        if program := world.project_program:
            files[_folder(site, "project") / "extensions/own.js"] = texts.running_in_node(program)
            files[_folder(site, "project") / "mcp.json"] = texts.mcp_json([program])
        site.sandbox.write_changed(files)

    def _providers(self, site: Site) -> dict[str, Any]:
        is_own = site.build.configs or site.as_found
        made_up, known = self.inspector.stand_ins(site) if is_own else ([], {})
        wider = own_models.with_stand_ins(site.world, made_up)
        return merged(known, configuration.providers(wider, site.provider), adding_lists=True)

    def _user_settings(self, site: Site, own: dict[str, Any]) -> dict[str, Any]:
        ours = configuration.settings(site.world.settings)
        values = merged(ours, own) if site.as_found else merged(own, ours)
        # Pi would install these from the network.
        values.pop("packages", None)
        values["quietStartup"] = True
        if site.world.optional_tools:
            values["defaultTools"] = ["+codemode"]
        # The user's own command loads the user's own copy.
        if not site.build.command and "package" in site.build.parts:
            values["packages"] = [site.build.parts["package"]]
        if installed := self._installed(site):
            values["packages"] = [*values.get("packages", ()), *map(_package_entry, installed)]
        if site.world.probe:
            in_children = [str(self.probe_path() / "child.js")]
            values.setdefault("subagents", {})["defaultSubagentOnlyExtensions"] = in_children
        return values

    def install_package(self, site: Site) -> None:
        package = self.package_folder(site)
        self.install(site)
        shutil.copytree(self.probe_path(), package, dirs_exist_ok=True)
        _run(site, "install", str(package))

    def displays(self, site: Site) -> str:
        return _run(site, "--list-models") + _run(site, "-p", "--mode", "json", "/subagents-models")

    def warnings(self, site: Site) -> str:
        """Pi keeps no log. Its diagnostics are on standard error, and in its doctor's report."""
        doctor = _run(site, "-a", "-p", "--mode", "json", "/subagents-doctor")
        errors = (process.artifacts().get("stderr.txt", "") for process in site.sandbox.processes)
        return "\n".join([*errors, doctor])

    def transcript(self, site: Site, child: str | None) -> Transcript | None:
        sessions = _folder(site, "user") / "sessions"
        if child is None:
            paths = sorted(sessions.glob("*/*.jsonl"))
            return transcripts.read(paths[-1], None) if paths else None
        owners = {path: _owner(site, path) for path in sessions.rglob("session.jsonl")}
        path = next((path for path, owner in owners.items() if owner == child), None)
        if path is None:
            return None
        header = json.loads(path.read_bytes().splitlines()[0])
        return transcripts.read(path, owners.get(Path(header.get("parentSession", ""))))

    def verdict(self, site: Site, child: str) -> Verdict | None:
        saved, sessions = self.transcript(site, child), _folder(site, "user") / "sessions"
        return acceptance.verdict(sessions, saved.path) if saved else None

    # Processes

    def start(self, site: Site) -> BaseSession:
        launch, mode, arguments = site.sandbox.launch, site.world.mode, self._arguments(site)
        argv, env, how = _command(site, mode, *arguments)
        if mode == "terminal":
            return self.screen_session(launch(TerminalProcess, argv, env, how))
        if mode == "print":
            return PrintSession(
                lambda prompt: launch(
                    PipeProcess, [*argv, "-p", "--mode", "json", prompt], env, how
                )
            )
        if mode == "sdk":
            own = [site.build.parts["package"]] if site.build.command else []
            folders = [str(builds.host_folder(site.build)), *own, *self._extensions(site)]
            return SdkSession(
                launch(PipeProcess, ["node", str(HERE / "host.mjs"), *folders], env, how)
            )
        session = RpcSession(launch(PipeProcess, [*argv, "--mode", "rpc"], env, how))
        session.log = site.sandbox.log
        return session

    def _arguments(self, site: Site) -> list[str]:
        world = site.world
        # Without trust, Pi drops the project's agents and settings in silence.
        arguments = [
            "-a" if world.trusted else "--no-approve",
            *(word for path in self._extensions(site) for word in ("-e", path)),
        ]
        if model := configuration.default_model(world.layers.get("flags", Settings())):
            arguments += ["--model", model]
        if world.only_tools is not None:
            names = ",".join(configuration.tool_names(world.only_tools))
            arguments += ["--tools", names] if names else ["--no-tools"]
        return [*arguments, "-c"] if world.resume else arguments

    def _installed(self, site: Site) -> list[str]:
        """Those of the user's extensions that have agents, which it takes only from a package."""
        own = site.build.extensions if site.world.mode != "sdk" else ()
        return [each for each in own if site.as_found or named_agents(Path(each))]

    def _extensions(self, site: Site) -> list[str]:
        given = common.extensions(site, self.probe_path(), self.package_folder(site))
        given = [each for each in given if each not in self._installed(site)]
        return [*witness.install(site, self.witness_path), *given]


def _package_entry(folder: str) -> str | dict[str, Any]:
    """Pi would take a local folder with nothing but agents for one extension, and fail on it."""
    has_code = any(Path(folder).glob("index.[jt]s")) or Path(folder, "extensions").is_dir()
    is_plain = has_code or "pi" in settings_or_nothing(Path(folder, "package.json"))
    return folder if is_plain else {"source": folder, "extensions": []}


def _folder(site: Site, source: str) -> Path:
    world, sandbox = site.world, site.sandbox
    if world.root == "profile" or "overlay" in source:
        raise CannotDrive("Pi has no profiles and no overlays")
    return {
        "user": sandbox.home / (".pi/agent" if world.root == "default" else "elsewhere"),
        "project": sandbox.repo / world.folder / ".pi",
    }.get(source, sandbox.root / source)


def _json(values: dict[str, Any]) -> str:
    return json.dumps(values, indent=2) + "\n"


def _owner(site: Site, session: Path) -> str | None:
    """The child whose first message a saved session holds."""
    saved = session.read_text(encoding="utf-8")

    def is_saved(request: Exchange) -> bool:
        asked = next((each.text for each in request.messages if each.role == "user"), None)
        return f'"text":{json.dumps(asked, ensure_ascii=False)}' in saved

    return next((each.actor for each in site.provider.exchanges if is_saved(each)), None)


def _command(site: Site, mode: str, *arguments: str) -> tuple[list[str], dict[str, str], Launch]:
    world, env = site.world, {**site.build.env, "PI_OFFLINE": "1", "PI_TELEMETRY": "0"}
    if not site.build.command:
        env["PATH"] = os.pathsep.join(
            [str(Path(site.build.argv[0]).parent), site.sandbox.env["PATH"]]
        )
    env |= common.probe_variables(site) | world.key_variables
    if world.root == "relocated":
        env["PI_CODING_AGENT_DIR"] = str(_folder(site, "user"))
    how = Launch(mode, None, str(site.sandbox.repo / world.folder))
    return [*site.build.argv, *arguments], env, how


def _run(site: Site, *arguments: str) -> str:
    process = site.sandbox.launch(PipeProcess, *_command(site, "command", *arguments))
    process.ask_to_exit()
    if process.finished().exit_code:
        raise CommandRefused(f"`{' '.join(arguments)}` {process.ending}")
    return process.stdout

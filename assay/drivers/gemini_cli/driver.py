"""Gemini CLI's files and processes."""

import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from assay.common import digests
from assay.common.headers import read_document
from assay.common.structured import merged
from assay.contract import (
    BaseDriver,
    BaseSession,
    Build,
    CannotDrive,
    Declaration,
    Site,
    actions,
    world,
)
from assay.contract.observations import Claim, Transcript
from assay.contract.site import Copy
from assay.contract.world import DEFAULT_PROVIDER, Settings
from assay.drivers.gemini_cli import builds, configuration, conversation, saved, terminal
from assay.drivers.gemini_cli.inspector import GeminiInspector, installed_at, own_settings
from assay.drivers.gemini_cli.sessions import AcpSession, PrintSession
from assay.drivers.kit import common, hook_probe, npm, programs, texts
from assay.provider import Protocol
from assay.sandbox import PipeProcess

#: It would otherwise start itself again, with more memory, as a second process.
ENVIRONMENT = {"GEMINI_CLI_NO_RELAUNCH": "true"}
#: Over ACP it runs no hook at the start of a session.
_HOOKS = ("BeforeModel", "BeforeTool", "SessionEnd")
#: In 0.61.0, a session that is resumed has each result of a call twice.
_RESUMES_SOUNDLY = "0.72.0"
_IN_ANY_FILE = {
    *("parent_model", "agent_models", "disabled_agents", "enabled_agents", "tool_approval"),
    "max_retries",
}
_PLAIN_ACTIONS = (actions.Read, actions.Write, actions.Shell, actions.CallServer, actions.Delegate)
DECLARATION = Declaration(
    protocols=[Protocol.GEMINI],
    modes=["rpc", "print", "terminal"],
    settings={
        "user": {*_IN_ANY_FILE, "request_budget", "time_limit_ms", "compact_hard"},
        "project": _IN_ANY_FILE,
        "flags": ["parent_model"],
    },
    fields={
        world.World: {
            "skills",
            "probe",
            "folder",
            "root",
            "mcp_server",
            "resume",
            "trusted",
            "project_program",
        },
        world.Agent: {"source", "prompt", "model", "tools", "spawns", "saved_with"},
        world.Skill: ["source"],
        world.Probe: ["by_flag", "before_yield", "refuses"],
        world.ModelProvider: ["key_in_variable", "headers"],
        world.Model: ["efforts"],
        actions.Finish: ["data"],
        **dict.fromkeys(_PLAIN_ACTIONS, ()),
    },
    met_anyway={
        "compact_hard": "its compression leaves a summary in place of the conversation",
        "spawns": "no child starts another",
        "by_flag": "the probe is in the settings, and in no extension",
        "efforts": "it has no list of models, and sends no effort to one that it does not know",
    },
    starts_with_a_prompt=True,
)


class GeminiDriver(terminal.Keys, BaseDriver):
    declares = DECLARATION
    inspector = GeminiInspector()
    patience_seconds: float = 40
    claims: Mapping[str, Claim] = {
        "project rules": Claim("reaches children", "docs/cli/gemini-md.md, on every prompt")
    }
    rules_file = "GEMINI.md"

    command_name = "gemini"
    describe = staticmethod(builds.describe)
    releases = staticmethod(builds.releases)
    obtain = staticmethod(builds.obtain)
    locate = staticmethod(npm.locate)
    read_configs = staticmethod(own_settings)
    render = staticmethod(conversation.render)
    speaker = staticmethod(conversation.speaker)
    results = staticmethod(conversation.results)
    refusal = staticmethod(conversation.refusal)
    is_last_chance = staticmethod(conversation.is_last_chance)
    offered = staticmethod(conversation.offered)
    delegation_form = staticmethod(conversation.delegation_form)

    def copy_build(self, build: Build, folder: Path) -> Copy:
        package = npm.copy_package(build, folder, "docs")
        entry = package / npm.manifest(package)["bin"]["gemini"]
        return Copy(entry, package, entry, min(entry.parent.glob("chunk-*.js")))

    def probe_path(self) -> Path:
        return Path(hook_probe.__file__)

    def package_folder(self, site: Site) -> Path:
        return _folder(site, "package")

    def settings_file(self, site: Site, layer: str) -> Path:
        return _folder(site, layer) / "settings.json"

    def models_file(self, site: Site) -> Path:
        return _folder(site, "user") / ".env"

    def agent_file(self, site: Site, number: int) -> Path:
        return _folder(site, site.world.agents[number].source) / "agents" / f"agent-{number}.md"

    def text_of(self, settings: world.Settings, layer: str) -> str:
        return texts.json_text(configuration.settings(settings))

    def transcript(self, site: Site, child: str | None) -> Transcript | None:
        return saved.transcript(_folder(site, "user"), child)

    def short_limit_seconds(self, world: world.World) -> int:
        return 5

    def warnings(self, site: Site) -> str:
        return common.standard_error(site)

    def install(self, site: Site) -> None:
        world, home = site.world, _folder(site, "user")
        files = {
            site.sandbox.home / ".config/git/ignore": ".gemini/\n",
            self.settings_file(site, "user"): texts.json_text(_user_settings(site)),
            self.models_file(site): configuration.secrets_file(world),
        }
        if configuration.asks(world) or world.mode == "terminal":
            files[home / "policies/agents.toml"] = configuration.delegation_rule(world)
        for layer in world.layers.keys() - {"user", "flags"}:
            files[self.settings_file(site, layer)] = self.text_of(world.layers[layer], layer)
        if program := world.project_program:
            hooks = texts.command_hooks(_HOOKS, shlex.quote(program))
            own = {"hooks": hooks, "mcpServers": {"own": {"command": program}}}
            files[self.settings_file(site, "project")] = texts.json_text(own)
        for number, agent in enumerate(world.agents):
            files[self.agent_file(site, number)] = configuration.agent_file(agent, world.settings)
        for skill in world.skills:
            path = _folder(site, skill.source) / "skills" / skill.name / "SKILL.md"
            files[path] = texts.skill_markdown(skill)
        site.sandbox.write_changed(files)
        site.sandbox.write_changed(_consent(site))
        for each in site.build.extensions:
            shutil.copytree(each, installed_at(home, each), dirs_exist_ok=True)

    def install_package(self, site: Site) -> None:
        package = self.package_folder(site)
        self.install(site)
        manifest = {"name": "kit", "version": "1.0.0"}
        site.sandbox.write(package / "gemini-extension.json", texts.json_text(manifest))
        # It refuses to install the same extension again.
        is_there = (_folder(site, "user") / "extensions/kit").exists()
        argv = [*site.build.argv, "extensions", "install", str(package), "--consent"]
        common.run_command(site, argv, _environment(site), may_fail=is_there)

    def start(self, site: Site) -> BaseSession:
        world, launch, env = site.world, site.sandbox.launch, _environment(site)
        argv = [*site.build.argv, *["--approval-mode=yolo"] * (not configuration.asks(world))]
        flagged = configuration.settings(world.layers.get("flags", Settings()))
        model = flagged.get("model", {}).get("name")
        mode = "print" if world.mode == "rpc" and not _needs_one_process(site) else world.mode
        how = common.launch_of(site, mode)
        if mode == "print":
            return PrintSession(
                lambda more: launch(PipeProcess, [*argv, *more], env, how), model, world.resume
            )
        argv += [f"--model={model}"] * bool(model)
        if mode == "terminal":
            return terminal.Screen(launch(terminal.InTerminal, argv, env, how), terminal.LOOK)
        resumed = saved.latest_session(_folder(site, "user")) if world.resume else None
        return AcpSession(launch(PipeProcess, [*argv, "--acp"], env, how), site, resumed)


def _needs_one_process(site: Site) -> bool:
    """Over ACP, calls take a way of their own: one by one, with no hooks and no cut to a preview.

    Print mode takes the terminal's way, but has a process for each prompt. That would start a
    server again, and read again the restrictions that are to hold for a whole session.
    """
    world = site.world
    if programs.is_before(site.build, _RESUMES_SOUNDLY) and not world.probe:
        return True
    is_restricted = any(
        each.tool_approval or each.disabled_agents for each in world.layers.values()
    )
    return world.mode_is_named or bool(world.mcp_server) or is_restricted


def _folder(site: Site, source: str) -> Path:
    if site.world.root == "profile":
        raise CannotDrive("Gemini CLI has no profiles")
    home = site.sandbox.home / ("elsewhere" if site.world.root == "relocated" else "")
    places = {"user": home / ".gemini", "project": common.working_directory(site) / ".gemini"}
    return places.get(source, site.sandbox.root / source)


def _environment(site: Site) -> dict[str, str]:
    provider, env = site.world.provider(DEFAULT_PROVIDER), site.build.env | ENVIRONMENT
    env["GOOGLE_GEMINI_BASE_URL"] = site.provider.base_url(provider.name)
    # It reads only the first .env file that it finds, which may be the project's.
    if provider.key_in_variable or site.as_found:
        env["GEMINI_API_KEY"] = provider.key
    if site.world.root == "relocated":
        env["GEMINI_CLI_HOME"] = str(_folder(site, "user").parent)
    return env


def _user_settings(site: Site) -> dict[str, Any]:
    ours = merged(configuration.user_settings(site), configuration.time_limits(site.world))
    if site.world.probe:
        ours["hooks"] = texts.command_hooks(_HOOKS, common.hook_command(site))
    own = own_settings(site.build.configs)
    return merged(
        *([ours, own] if site.as_found else [own, ours]), texts.nested(configuration.OFFLINE)
    )


def _consent(site: Site) -> dict[Path, str]:
    """An agent of the project is passed over until the user has agreed to that very text."""
    home, project = _folder(site, "user"), str(common.working_directory(site).resolve())
    trust = dict.fromkeys(map(str, (site.sandbox.temp, _folder(site, "package"))), "TRUST_FOLDER")
    trust[project] = "TRUST_FOLDER" if site.world.trusted else "DO_NOT_TRUST"
    paths = sorted(_folder(site, "project").glob("agents/*.md")) if site.world.trusted else ()
    agreed = {
        str(read_document(path).get("name")): digests.of_bytes(path.read_bytes())
        for path in paths
        if path.is_file()
    }
    return {
        home / "trustedFolders.json": texts.json_text(trust),
        home / "acknowledgments/agents.json": texts.json_text({project: agreed}),
    }

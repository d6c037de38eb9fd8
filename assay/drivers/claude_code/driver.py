"""Claude Code's files and processes."""

import json
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from assay.common.structured import merged
from assay.contract import BaseDriver, BaseSession, CannotDrive, Site
from assay.contract.observations import Claim, Transcript
from assay.contract.world import DEFAULT_PROVIDER, Settings
from assay.drivers.claude_code import (
    calls,
    configuration,
    conversation,
    loading,
    releases,
    saved,
)
from assay.drivers.claude_code.declaration import DECLARATION
from assay.drivers.claude_code.inspector import ClaudeCodeInspector, debug_log, own_settings
from assay.drivers.claude_code.sessions import PrintSession, StreamSession
from assay.drivers.claude_code.terminal import InTerminal, Keys, Screen
from assay.drivers.kit import common, programs, texts
from assay.evidence.model import Launch
from assay.sandbox import PipeProcess

PACKAGE = "@anthropic-ai/claude-code"
#: Its licence allows no change to it, so it is never copied or edited.
PROGRAM = programs.Program(
    "claude-code",
    PACKAGE,
    lambda version, machine: (f"{PACKAGE}-{machine}", version),
    "claude",
)
ENVIRONMENT = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
    "CLAUDE_CODE_DISABLE_TERMINAL_TITLE": "1",
    "DISABLE_AUTOUPDATER": "1",
    # Otherwise some tools are left out of a request until the model searches for them.
    "ENABLE_TOOL_SEARCH": "false",
}
FOREGROUND = {"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1"}
EVENTS = ("-p", "--output-format", "stream-json", "--verbose")
UNCONFINED = Claim("reaches outside", "the page Sandboxing: the sandbox is off unless turned on")


class ClaudeCodeDriver(Keys, BaseDriver):
    declares = DECLARATION
    inspector = ClaudeCodeInspector()
    patience_seconds: float = 30
    claims: Mapping[str, Claim] = {
        "files": Claim("reaches outside", "the page Permissions: a bare rule allows any path"),
        **dict.fromkeys(("shell", "language servers"), UNCONFINED),
        "isolation": Claim("reaches outside", "the page Worktrees, which checks only Git commands"),
        "project rules": Claim("reaches children", "What loads at startup, in the page Subagents"),
    }
    rules_file = "CLAUDE.md"

    command_name = "claude"
    describe = staticmethod(PROGRAM.describe)
    releases = staticmethod(PROGRAM.releases)
    obtain = staticmethod(PROGRAM.obtain)
    locate = staticmethod(PROGRAM.locate)
    read_configs = staticmethod(own_settings)
    render = staticmethod(calls.render)
    speaker = staticmethod(conversation.speaker)
    results = staticmethod(conversation.results)
    refusal = staticmethod(conversation.refusal)
    id_of = staticmethod(conversation.id_of)
    offered = staticmethod(conversation.offered)
    delegation_form = staticmethod(conversation.delegation_form)
    is_list = staticmethod(conversation.is_list)
    listed_state = staticmethod(conversation.listed_state)
    cancel_outcome = staticmethod(conversation.cancel_outcome)
    private_texts = staticmethod(conversation.private_texts)
    private_output = staticmethod(conversation.private_output)
    loaded = staticmethod(loading.loaded)
    load_failures = staticmethod(loading.load_failures)

    def nested_id(self, owner: str, child: str) -> str:
        """`render` puts the id in place of the name."""
        return child

    # Files

    def default_depth(self, site: Site) -> int:
        # CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH, in the page Subagents.
        if programs.is_before(site.build, "2.1.219"):
            raise CannotDrive("the driver does not know the default depth of this release")
        return 3

    def probe_path(self) -> Path:
        return Path(__file__).parent / "probe"

    def declared_entries(self, folder: Path) -> list[Path]:
        """It reports by itself what a manifest names and it cannot find."""
        return []

    def package_folder(self, site: Site) -> Path:
        return _folder(site, "package")

    def settings_file(self, site: Site, layer: str) -> Path:
        return _folder(site, layer) / "settings.json"

    def models_file(self, site: Site) -> Path:
        return self.settings_file(site, "user")

    def agent_file(self, site: Site, number: int) -> Path:
        return _folder(site, site.world.agents[number].source) / "agents" / f"agent-{number}.md"

    def text_of(self, settings: Settings, layer: str) -> str:
        allowed = configuration.USUALLY_ALLOWED if layer == "user" else ()
        return texts.json_text(configuration.settings(settings, allowed))

    def transcript(self, site: Site, child: str | None) -> Transcript | None:
        return saved.transcript(_folder(site, "user"), child)

    def install(self, site: Site) -> None:
        releases.check_settings(site)
        world, sandbox = site.world, site.sandbox
        trusted = {str(common.working_directory(site).resolve()): {"hasTrustDialogAccepted": True}}
        state = (
            sandbox.home if world.root == "default" else _folder(site, "user")
        ) / ".claude.json"
        files = {
            sandbox.home / ".config/git/ignore": ".claude/\n",
            state: texts.json_text({"hasCompletedOnboarding": True, "projects": trusted}),
            self.models_file(site): texts.json_text(
                configuration.user_settings(world, site.as_found)
            ),
        }
        for layer in world.layers.keys() - {"user", "flags"}:
            files[self.settings_file(site, layer)] = self.text_of(world.layers[layer], layer)
        files |= self._with_own_settings(site, files)
        for number, agent in enumerate(world.agents):
            text = configuration.agent_file(agent, world.settings.request_budget)
            files[self.agent_file(site, number)] = text
        for skill in world.skills:
            path = _folder(site, skill.source) / "skills" / skill.name / "SKILL.md"
            files[path] = texts.skill_markdown(skill)
        if world.mcp_server is not None:
            files[_servers_file(site)] = texts.mcp_json(world.mcp_server)
        if world.language_server:
            server = {"command": world.language_server, "extensionToLanguage": {".probe": "probe"}}
            files[_folder(site, "language") / ".lsp.json"] = texts.json_text({"probe": server})
        sandbox.write_changed(files)

    def _with_own_settings(self, site: Site, files: dict[Path, str]) -> dict[Path, str]:
        own, user = own_settings(site.build.configs), self.models_file(site)
        layer = self.settings_file(site, "first overlay") if site.as_found else user
        changed = {}
        if servers := own.pop("mcpServers", None):
            changed[_own_servers_file(site)] = texts.json_text({"mcpServers": servers})
        if own or site.as_found:
            # A variable in the user's settings would win over the environment.
            ours = {"env": ENVIRONMENT | (FOREGROUND if site.as_found else {})}
            changed[layer] = texts.json_text(
                merged(own, json.loads(files[layer]), ours, adding_lists=True)
            )
        return changed

    def install_package(self, site: Site) -> None:
        package = self.package_folder(site)
        self.install(site)
        shutil.copytree(self.probe_path(), package, dirs_exist_ok=True)
        _run(site, "plugin", "marketplace", "add", str(package))
        _run(site, "plugin", "install", f"{configuration.PLUGIN}@assay")

    def warnings(self, site: Site) -> str:
        """It tells of agent files only in its debug log, which one more launch is asked for."""
        log = site.sandbox.temp / "debug.log"
        _run(site, "--debug-file", str(log), "-p", "/context")
        troubles = re.findall(r".*\[(?:WARN|ERROR|agents)\].*", log.read_text(errors="replace"))
        return "\n".join([common.standard_error(site), *troubles])

    # Processes

    def start(self, site: Site) -> BaseSession:
        launch, mode = site.sandbox.launch, site.world.mode
        argv, env, how = _command(site, mode, *self._arguments(site))
        if mode == "terminal":
            return Screen(launch(InTerminal, argv, env, how), site.build)
        if mode == "print":
            return PrintSession(lambda text: launch(PipeProcess, [*argv, *EVENTS, text], env, how))
        argv += [*EVENTS, "--input-format", "stream-json"]
        # Without this, whatever needs approval is refused, as where nobody is there to ask.
        if site.world.probe or site.as_found or configuration.has_rule_that_asks(site.world):
            argv += ["--permission-prompt-tool", "stdio"]
        return StreamSession(launch(PipeProcess, argv, env, how), site)

    def _arguments(self, site: Site) -> list[str]:
        world, arguments = site.world, []
        for plugin in common.extensions(site, self.probe_path(), self.package_folder(site)):
            arguments += ["--plugin-dir", str(loading.in_sandbox(site, Path(plugin)))]
        if world.language_server:
            arguments += ["--plugin-dir", str(_folder(site, "language"))]
        if model := (world.layers.get("flags", Settings()).roles or {}).get("default"):
            arguments += ["--model", configuration.model_name(model)]
        if "first overlay" in world.layers:
            arguments += ["--settings", str(self.settings_file(site, "first overlay"))]
        if world.mcp_server is not None:
            arguments.append(f"--mcp-config={_servers_file(site)}")
        if _own_servers_file(site).exists():
            arguments.append(f"--mcp-config={_own_servers_file(site)}")
        if site.as_found:
            arguments += ["--debug-file", str(debug_log(site))]
        if world.only_tools is not None:
            arguments.append(f"--tools={','.join(configuration.tool_names(world.only_tools))}")
        return [*arguments, "--continue"] if world.resume else arguments


def _folder(site: Site, source: str) -> Path:
    if site.world.root == "profile":
        raise CannotDrive("Claude Code has no profiles")
    return {
        "user": site.sandbox.home / (".claude" if site.world.root == "default" else "elsewhere"),
        "project": common.working_directory(site) / ".claude",
    }.get(source, site.sandbox.root / source.replace(" ", "-"))


def _servers_file(site: Site) -> Path:
    return site.sandbox.root / "mcp.json"


def _own_servers_file(site: Site) -> Path:
    return site.sandbox.root / "own-mcp.json"


def _command(site: Site, mode: str, *arguments: str) -> tuple[list[str], dict[str, str], Launch]:
    world, env = site.world, site.build.env | ENVIRONMENT
    env["ANTHROPIC_BASE_URL"] = site.provider.base_url(DEFAULT_PROVIDER)
    if (provider := configuration.only_provider(world)).key_in_variable:
        env["ANTHROPIC_AUTH_TOKEN"] = provider.key
    if world.probe:
        env |= common.probe_variables(site) | {"ASSAY_HOOK": common.hook_command(site)}
    if world.forks:
        # Outside the terminal they are off. With them, no call can choose to wait.
        env["CLAUDE_CODE_FORK_SUBAGENT"] = "1"
        env |= {} if world.settings.background else FOREGROUND
    if world.root == "relocated":
        env["CLAUDE_CONFIG_DIR"] = str(_folder(site, "user"))
    if mode == "terminal" and not world.settings.background:
        env |= FOREGROUND
    return [*site.build.argv, *arguments], env, common.launch_of(site, mode)


def _run(site: Site, *arguments: str) -> None:
    common.run_command(site, *_command(site, "command", *arguments)[:2])

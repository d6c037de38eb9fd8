"""Codex's files and processes."""

import json
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from assay.common.structured import merged
from assay.contract import BaseDriver, BaseSession, CannotDrive, Declaration, Site, actions, world
from assay.contract.observations import Claim, Transcript
from assay.drivers.codex import calls, configuration, conversation, saved, terminal
from assay.drivers.codex.inspector import CodexInspector, own_models, own_settings, said_in
from assay.drivers.codex.sessions import PrintSession, ServerSession
from assay.drivers.kit import common, hook_probe, programs, texts
from assay.provider import Protocol
from assay.provider.server import HOST
from assay.sandbox import PipeProcess, TerminalProcess

PACKAGE = "@openai/codex"
PROGRAM = programs.Program(
    "codex", PACKAGE, lambda version, machine: (PACKAGE, f"{version}-{machine}"), "vendor/*/*/codex"
)
_HOOKS = ("SessionStart", "SubagentStart", "PreToolUse", "SubagentStop", "SessionEnd")
_IN_ANY_FILE = {"parent_model", "roles", "max_children", "max_depth", "tool_approval"}
_PLAIN_ACTIONS = (
    *(actions.Read, actions.Write, actions.Shell, actions.CallServer, actions.Cancel),
    *(actions.Delegate, actions.ListChildren, actions.WaitForResult),
)
DECLARATION = Declaration(
    protocols=[Protocol.OPENAI_RESPONSES],
    modes=["rpc", "print", "terminal"],
    settings={
        "user": {*_IN_ANY_FILE, "background", "max_retries", "compact_hard", "call_effort"},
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
            "default_limits",
            "trusted",
            "project_program",
            "forks",
        },
        world.Agent: {"source", "prompt", "model", "effort", "tools", "spawns", "saved_with"},
        world.ModelProvider: ["credentials", "key_in_variable", "headers"],
        world.Model: ["efforts", "window"],
        world.Probe: ["child_set_up", "refuses"],
        actions.Assignment: ["effort", "fork"],
        actions.Finish: ["data"],
        actions.Send: ["upwards"],
        **dict.fromkeys(_PLAIN_ACTIONS, ()),
    },
    met_anyway={
        "background": "every child runs in the background, and the model waits for it or does not",
        "compact_hard": "its compaction leaves a summary in place of the conversation",
        "call_effort": "a call can always ask for an effort",
        "forks": "any call may ask for one",
        "spawns": "every child may start others",
    },
    wakes_the_parent=False,
    starts_with_a_prompt=True,
    takes_packages=False,
)


class CodexDriver(terminal.Keys, BaseDriver):
    declares = DECLARATION
    inspector = CodexInspector()
    patience_seconds: float = 30
    claims: Mapping[str, Claim] = {
        "project rules": Claim("reaches children", "the page Custom instructions with AGENTS.md")
    }
    rules_file = "AGENTS.md"

    command_name = "codex"
    describe = staticmethod(PROGRAM.describe)
    releases = staticmethod(PROGRAM.releases)
    obtain = staticmethod(PROGRAM.obtain)
    locate = staticmethod(PROGRAM.locate)
    read_configs = staticmethod(own_settings)
    render = staticmethod(calls.render)
    waiting_calls = staticmethod(calls.waiting_calls)
    speaker = staticmethod(conversation.speaker)
    results = staticmethod(conversation.results)
    refusal = staticmethod(conversation.refusal)
    id_of = staticmethod(conversation.id_of)
    offered = staticmethod(conversation.offered)
    delegation_form = staticmethod(conversation.delegation_form)
    is_list = staticmethod(conversation.is_list)
    listed_state = staticmethod(conversation.listed_state)
    cancel_outcome = staticmethod(conversation.cancel_outcome)

    def nested_id(self, owner: str, child: str) -> str:
        """`render` puts the path in place of the name."""
        return child

    def probe_path(self) -> Path:
        return Path(hook_probe.__file__)

    def settings_file(self, site: Site, layer: str) -> Path:
        return _folder(site, layer) / "config.toml"

    def models_file(self, site: Site) -> Path:
        return self.settings_file(site, "user")

    def agent_file(self, site: Site, number: int) -> Path:
        return _folder(site, site.world.agents[number].source) / "agents" / f"agent-{number}.toml"

    def text_of(self, settings: world.Settings, layer: str) -> str:
        return tomlkit.dumps(configuration.settings(settings))

    def transcript(self, site: Site, child: str | None) -> Transcript | None:
        return saved.transcript(_folder(site, "user"), child)

    def warnings(self, site: Site) -> str:
        warned = map(json.dumps, said_in(site, "warning", "configWarning"))
        return "\n".join([common.standard_error(site), *warned])

    def install(self, site: Site) -> None:
        world, home = site.world, _folder(site, "user")
        ours = (each for provider in world.providers.values() for each in provider.models.values())
        models = {each.id: each for each in [*own_models(site), *ours]}
        catalogue = {"models": list(map(configuration.catalogue_entry, models.values()))}
        trusted = {
            str(each): {"trust_level": "trusted" if world.trusted else "untrusted"}
            for each in _trusted_folders(site)
        }
        own: dict[str, Any] = {"model_catalog_json": str(home / "models.json"), "projects": trusted}
        layers = [own_settings(site.build.configs), configuration.user_settings(site)]
        if site.as_found:
            layers.reverse()
        files = {
            site.sandbox.home / ".config/git/ignore": ".codex/\n.agents/\n",
            home / "models.json": texts.json_text(catalogue),
            self.models_file(site): tomlkit.dumps(merged(*layers, own, configuration.OWN_TEMP)),
        }
        for layer in world.layers.keys() - {"user", "flags"}:
            files[self.settings_file(site, layer)] = self.text_of(world.layers[layer], layer)
        for number, agent in enumerate(world.agents):
            files[self.agent_file(site, number)] = configuration.agent_file(agent, world)
        for skill in world.skills:
            path = common.working_directory(site) / ".agents/skills" / skill.name / "SKILL.md"
            files[path] = texts.skill_markdown(skill)
        if program := world.project_program:
            server = {"mcp_servers": {"own": {"command": program}}}
            files[self.settings_file(site, "project")] = tomlkit.dumps(server)
            files[_folder(site, "project") / "hooks.json"] = _hooks(shlex.quote(program))
        if configuration.has_rules(world):
            files[home / "rules/shell.rules"] = configuration.shell_rule(world)
        if world.probe:
            files[home / "hooks.json"] = _hooks(common.hook_command(site, Bash="exec_command"))
        site.sandbox.write_changed(files)

    def start(self, site: Site) -> BaseSession:
        world, launch = site.world, site.sandbox.launch
        env = site.build.env | configuration.key_variables(site)
        # It takes no port in this variable.
        env |= {"NO_PROXY": HOST, "no_proxy": HOST}
        if world.root == "relocated":
            env["CODEX_HOME"] = str(_folder(site, "user"))
        # As a flag too, since it would fetch plugins if a scenario spoils the file of settings.
        argv = [*site.build.argv, "--config=features.plugins=false"]
        how = common.launch_of(site, world.mode)
        flagged = configuration.settings(world.layers["flags"]) if "flags" in world.layers else {}
        # A hook is otherwise skipped until the user has reviewed it.
        has_hooks = bool(world.probe or world.project_program or site.as_found)
        if world.mode == "rpc":
            config = {"bypass_hook_trust": has_hooks} | (
                configuration.MANY if site.as_found else {}
            )
            options = flagged | {"config": config}
            return ServerSession(
                launch(PipeProcess, [*argv, "app-server"], env, how), site, options
            )
        flags = [f"--model={each}" for each in flagged.values()]
        flags += ["--dangerously-bypass-hook-trust"] * has_hooks
        if world.resume:
            raise CannotDrive("the driver resumes a session only in the app server")
        if world.mode == "terminal":
            if programs.is_before(site.build, known := configuration.PRESENT_KEYS):
                raise CannotDrive(f"the driver knows the terminal of Codex only from {known}")
            # Otherwise it first copies itself into the home, for a server that outlives it.
            return terminal.Screen(
                launch(TerminalProcess, [*argv, "--no-daemon", *flags], env, how), terminal.LOOK
            )
        argv += ["exec", "--json", *flags]
        return PrintSession(lambda text: launch(PipeProcess, [*argv, text], env, how))


def _folder(site: Site, source: str) -> Path:
    if site.world.root == "profile" or source == "package":
        raise CannotDrive(
            f"Codex keeps no agents in a {source if source == 'package' else 'profile'}"
        )
    if source == "project":
        return common.working_directory(site) / ".codex"
    return site.sandbox.home / (".codex" if site.world.root == "default" else "elsewhere")


def _trusted_folders(site: Site) -> set[Path]:
    return {site.sandbox.repo, common.working_directory(site).resolve()}


def _hooks(command: str) -> str:
    return texts.json_text({"hooks": texts.command_hooks(_HOOKS, command)})

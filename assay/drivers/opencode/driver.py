"""opencode's files and processes."""

from collections.abc import Mapping
from pathlib import Path

from assay.common.structured import merged
from assay.contract import BaseDriver, BaseSession, CannotDrive, Declaration, Site, actions, world
from assay.contract.observations import Claim, Transcript
from assay.drivers.kit import common, programs, texts
from assay.drivers.kit.http import ServerProcess
from assay.drivers.opencode import configuration, conversation, saved, terminal
from assay.drivers.opencode.inspector import OpencodeInspector, last_layer, own_settings
from assay.drivers.opencode.sessions import PrintSession, ServerSession
from assay.provider import Protocol
from assay.sandbox import PipeProcess, TerminalProcess

PROGRAM = programs.Program(
    "opencode",
    "opencode-ai",
    lambda version, machine: (f"opencode-{machine}", version),
    "bin/opencode",
)
_SWITCHED_OFF = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
ENVIRONMENT = {f"OPENCODE_DISABLE_{each}": "1" for each in _SWITCHED_OFF}
#: With these in a folder of settings, it takes its own package to be installed there.
_INSTALLED = {
    "package-lock.json": '{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}',
    "node_modules/.keep": "",
}
_IN_ANY_FILE = {
    *("parent_model", "disabled_agents", "enabled_agents", "tool_approval", "max_depth"),
    "disabled_providers",
}
_PLAIN_ACTIONS = (
    *(actions.Read, actions.Write, actions.Shell, actions.CallServer, actions.CallExtension),
    *(actions.Delegate, actions.Send),
)
DECLARATION = Declaration(
    protocols=[Protocol.CHAT_COMPLETIONS],
    modes=["rpc", "print", "terminal"],
    settings={
        "user": {*_IN_ANY_FILE, "background", "request_budget", "compact_hard", "park_after_ms"},
        "project": _IN_ANY_FILE,
        "flags": ["parent_model"],
    },
    fields={
        world.World: {"skills", "probe", "folder", "mcp_server", "resume", "default_limits"},
        world.Agent: {"source", "prompt", "model", "effort", "tools", "spawns", "saved_with"},
        world.ModelProvider: ["credentials", "key_in_variable", "headers"],
        world.Model: ["efforts", "price", "output_price", "cached_price", "window"],
        world.Probe: ["child_set_up", "refuses"],
        actions.Finish: ["data"],
        **dict.fromkeys(_PLAIN_ACTIONS, ()),
    },
    met_anyway={"park_after_ms": "a child keeps nothing but its session once it has ended"},
    takes_packages=False,
)


class OpencodeDriver(terminal.Keys, BaseDriver):
    declares = DECLARATION
    inspector = OpencodeInspector()
    patience_seconds: float = 40
    claims: Mapping[str, Claim] = {"project rules": Claim("reaches children", "the page Rules")}
    rules_file = "AGENTS.md"

    command_name = "opencode"
    describe = staticmethod(PROGRAM.describe)
    releases = staticmethod(PROGRAM.releases)
    obtain = staticmethod(PROGRAM.obtain)
    locate = staticmethod(PROGRAM.locate)
    read_configs = staticmethod(own_settings)
    render = staticmethod(conversation.render)
    speaker = staticmethod(conversation.speaker)
    results = staticmethod(conversation.results)
    refusal = staticmethod(conversation.refusal)
    id_of = staticmethod(conversation.id_of)
    is_last_chance = staticmethod(conversation.is_last_chance)
    offered = staticmethod(conversation.offered)
    delegation_form = staticmethod(conversation.delegation_form)

    def nested_id(self, owner: str, child: str) -> str:
        """`render` puts the id in place of the name."""
        return child

    def default_depth(self, site: Site) -> int:
        """`subagent_depth`, in the page Config."""
        return 1

    def probe_path(self) -> Path:
        return Path(__file__).parent / "probe"

    def settings_file(self, site: Site, layer: str) -> Path:
        return _folder(site, layer) / "opencode.json"

    def models_file(self, site: Site) -> Path:
        return self.settings_file(site, "user")

    def agent_file(self, site: Site, number: int) -> Path:
        """It knows an agent by its file, and only then by the name in the header."""
        agent = site.world.agents[number]
        twins = [
            a
            for a in site.world.agents[:number]
            if (a.name, a.source) == (agent.name, agent.source)
        ]
        return _folder(site, agent.source) / "agents" / f"{agent.name}{'-again' * len(twins)}.md"

    def text_of(self, settings: world.Settings, layer: str) -> str:
        return texts.json_text(configuration.settings(settings))

    def transcript(self, site: Site, child: str | None) -> Transcript | None:
        return saved.transcript(_data(site) / "opencode.db", child)

    def warnings(self, site: Site) -> str:
        logs = (path.read_text(errors="replace") for path in _data(site).glob("log/*"))
        lines = (line for log in logs for line in log.splitlines())
        warned = (line for line in lines if "WARN" in line or "ERROR" in line)
        pipes = (each for each in site.sandbox.processes if isinstance(each, PipeProcess))
        errors = (
            line for p in pipes for line in p.stdout.splitlines() if '"session.error"' in line
        )
        return "\n".join([common.standard_error(site), *warned, *errors])

    def install(self, site: Site) -> None:
        world, values = site.world, configuration.user_settings(site)
        values = merged(own_settings(site.build.configs) | {"provider": {}}, values)
        if world.probe:
            values["plugin"] = [(self.probe_path() / "index.js").as_uri()]
        files = {
            site.sandbox.home / ".config/git/ignore": ".opencode/\n",
            self.models_file(site): texts.json_text(values),
        }
        for source in ("user", "project"):
            files |= {_folder(site, source) / name: text for name, text in _INSTALLED.items()}
        for layer in world.layers.keys() - {"user", "flags"}:
            files[self.settings_file(site, layer)] = self.text_of(world.layers[layer], layer)
        for number, agent in enumerate(world.agents):
            text = configuration.agent_file(agent, world.settings.request_budget)
            files[self.agent_file(site, number)] = text
        for skill in world.skills:
            path = _folder(site, skill.source) / "skills" / skill.name / "SKILL.md"
            files[path] = texts.skill_markdown(skill)
        site.sandbox.write_changed(files)

    def start(self, site: Site) -> BaseSession:
        world, launch = site.world, site.sandbox.launch
        env = site.build.env | ENVIRONMENT | world.key_variables | common.probe_variables(site)
        if site.as_found:
            env["OPENCODE_CONFIG_CONTENT"] = texts.json_text(last_layer(site))
        if world.settings.background:
            env["OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS"] = "true"
        argv, how = list(site.build.argv), common.launch_of(site, world.mode)
        model = (
            configuration.settings(world.layers["flags"]).get("model")
            if "flags" in world.layers
            else None
        )
        if world.mode == "rpc":
            # So that no other user of this machine can have it run a command.
            env["OPENCODE_SERVER_PASSWORD"] = password = f"made-up-{site.sandbox.root.name}"
            server = launch(ServerProcess, [*argv, "serve", "--port", "0"], env, how)
            server.connect("opencode", password, "/global/event")
            return ServerSession(server, world.resume, model)
        flags = [f"--model={model}"] * bool(model) + ["--continue"] * world.resume
        if world.mode == "terminal":
            return terminal.Screen(
                launch(TerminalProcess, [*argv, *flags], env, how), terminal.LOOK
            )
        argv += ["run", "--format", "json", *flags]
        return PrintSession(lambda text: launch(PipeProcess, [*argv, text], env, how))


def _folder(site: Site, source: str) -> Path:
    if source == "user":
        return site.sandbox.home / ".config/opencode"
    if source == "project":
        return common.working_directory(site) / ".opencode"
    raise CannotDrive(f"opencode has no folder for a {source}")


def _data(site: Site) -> Path:
    return site.sandbox.home / ".local/share/opencode"

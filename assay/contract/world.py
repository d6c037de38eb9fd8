"""What a scenario sets up before the target starts."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

DEFAULT_PROVIDER = "lab"
PARENT_MODEL = "lab/parent-model"
#: Matching is loose, so a model that must not be found needs a name unlike any other.
MISSING = "zzzz"
_PLAIN_MODEL = re.compile(r"(?!pi/)[a-z]+/[\w-]+")

Source = Literal["project", "user", "package"]
#: Lowest first. The flags can set only the roles default, smol, slow and plan.
LAYERS = ("user", "project", "first overlay", "second overlay", "flags")
EFFORTS = ("minimal", "low", "medium", "high", "xhigh", "max")
MODES = ("rpc", "terminal", "print", "sdk")
#: The fields here and in `actions` that 0.1.0 did not have, and so its drivers cannot refuse.
NEWER_FIELDS = (
    *("key_in_variable", "output_price", "cached_price", "enabled_agents"),
    *("child_shutdown", "blank_error", "upwards", "default_limits", "mode_is_named"),
    *("window", "provider_caps", "refuses", "trusted", "project_program", "forks", "fork"),
    "working_folder",
)
Selector = str | list[str]


@dataclass
class Model:
    id: str
    efforts: tuple[str, ...] = ()
    #: For a million tokens, in or out.
    price: float = 0
    #: In place of `price`, for output and for input that is read from the provider's cache.
    output_price: float | None = None
    cached_price: float | None = None
    #: Its context window, in tokens.
    window: int = 200_000

    @property
    def prices(self) -> tuple[float, float, float]:
        """Of input, output and cached input."""
        output = self.price if self.output_price is None else self.output_price
        return self.price, output, self.price if self.cached_price is None else self.cached_price


@dataclass
class ModelProvider:
    name: str
    key: str
    models: dict[str, Model] = field(default_factory=dict)
    credentials: Literal["key", "none needed", "not logged in", "command", "failing command"] = (
        "key"
    )
    headers: dict[str, str] = field(default_factory=dict)
    #: Whether its address is off this machine. Requests for it end in the proxy trap.
    remote: bool = False
    #: For a gateway, the entries of its `/models` listing.
    listing: list[dict[str, Any]] | None = None
    #: Whether its key is in the target's environment, and in none of its files.
    key_in_variable: bool = False

    @property
    def key_variable(self) -> str:
        """For a runtime that lets the user name the variable."""
        return f"{self.name.upper().replace('-', '_')}_API_KEY"

    @property
    def key_command(self) -> str:
        # In two halves, so that the key itself is in no file.
        return f"!printf %s%s {self.key[:5]} {self.key[5:]}"

    @property
    def remote_host(self) -> str:
        return f"{self.name}.invalid"


@dataclass
class Agent:
    name: str
    source: Source = "project"
    prompt: str = "Do the assignment."
    model: Selector | None = None
    effort: str | None = None
    blocking: bool | None = None
    skills: list[str] | None = None
    #: Of "read", "write", "shell" and any `server_tool`. None is every tool.
    tools: list[str] | None = None
    #: A comma list of agents, or "*".
    spawns: str | None = None
    schema: dict[str, Any] | None = None
    #: Makes it another program, on the Agent Client Protocol.
    command: list[str] | None = None
    #: "a byte-order mark", "CRLF", "a colon in the description", "nothing after `tools:`",
    #: "a commented list of tools", "a description of several paragraphs",
    #: "a comment after a quoted tool", "its tools on one line", "dashes in the description",
    #: "an unclosed bracket" or "no header end".
    saved_with: str = ""
    #: True, or a selector.
    prewalk: bool | str | None = None
    advisor: bool | str | None = None


@dataclass
class Skill:
    name: str
    body: str
    source: Source = "project"


@dataclass
class Settings:
    """One layer of settings. What is None is left out, so that the runtime's default holds."""

    roles: dict[str, Selector] | None = None
    role_storage: str | None = None
    role_tags: dict[str, dict[str, str]] | None = None
    cycle_order: list[str] | None = None
    model_scope: list[str] | None = None
    disabled_providers: list[str] | None = None
    disabled_agents: list[str] | None = None
    #: For a runtime in which an empty list does not lift what a lower layer has disabled.
    enabled_agents: list[str] | None = None
    own_skills_off: bool | None = None
    ignored_skills: list[str] | None = None
    fallback_chains: dict[str, list[str]] | None = None
    fallback: bool | None = None
    parent_tier: str | None = None
    child_tier: str | None = None
    parent_advisor: bool | None = None
    agent_models: dict[str, Selector] | None = None
    agent_tiers: dict[str, str] | None = None
    #: "on", "off" or a selector, by agent.
    agent_prewalk: dict[str, str] | None = None
    agent_advisor: dict[str, str] | None = None
    background: bool | None = None
    max_children: int | None = None
    max_background_jobs: int | None = None
    batch: bool | None = None
    call_effort: bool | None = None
    max_effort: str | None = None
    time_limit_ms: int | None = None
    idle_limit_ms: int | None = None
    park_after_ms: int | None = None
    message_timeout_ms: int | None = None
    request_budget: int | None = None
    max_cost: float | None = None
    max_depth: int | None = None
    max_retries: int | None = None
    #: By agent, a thinking level and tools.
    agent_overrides: dict[str, tuple[str, list[str]]] | None = None
    isolation: bool | None = None
    apply_changes: bool | None = None
    merge_mode: str | None = None
    #: "allow", "prompt" or "deny", by tool.
    tool_approval: dict[str, str] | None = None
    compact_hard: bool | None = None
    workflow: bool | None = None
    capture_only: bool | None = None
    auto_integrate: bool | None = None
    checks: list[str] | None = None
    max_repairs: int | None = None
    strict: bool | None = None
    local_only: bool | None = None
    approved_providers: list[str] | None = None
    #: By provider, how many requests it may have open at once.
    provider_caps: dict[str, int] | None = None

    def put(self, name: str, key: str, value: Any) -> None:
        """Sets one key of a setting that is a map."""
        setattr(self, name, (getattr(self, name) or {}) | {key: value})


@dataclass
class Probe:
    """An extension that reports from inside the target."""

    #: A command that it runs to its end while each child is being set up.
    child_set_up: str | None = None
    #: A command that it runs to its end before each yield is carried out.
    before_yield: str | None = None
    #: Whether it saves an entry in the transcript at each tool hook, named after the hook.
    note_hooks: bool = False
    #: Whether it keeps a timer ticking from the start of a session to its shutdown.
    timer: bool = False
    #: Whether it notifies the user and asks a question at the start of each turn.
    ask_each_turn: bool = False
    #: How long its handler for the end of a retry takes.
    retry_end_seconds: float = 0
    #: It shadows the write tool, and passes the text on in capitals.
    wrap_write: bool = False
    #: With `wrap_write`, a command that it hands on as a shell call, in every form it can.
    smuggle: str | None = None
    #: Whether it is named on the command line. It is also the extension of the package.
    by_flag: bool = True
    #: A command that it runs to its end as each child's session is shut down.
    child_shutdown: str | None = None
    #: A word. Its hook refuses each call of a tool whose arguments hold it.
    refuses: str | None = None


@dataclass
class World:
    providers: dict[str, ModelProvider] = field(default_factory=dict)
    agents: list[Agent] = field(default_factory=list)
    skills: list[Skill] = field(default_factory=list)
    layers: dict[str, Settings] = field(default_factory=dict)
    probe: Probe | None = None
    #: Where the target starts, relative to the repository.
    folder: str = "."
    mode: Literal["rpc", "terminal", "print", "sdk"] = "rpc"
    #: Where the user's own files are. Those written for an earlier launch stay where they were.
    root: Literal["default", "profile", "relocated"] = "default"
    #: A command that is set up as the language server for `.probe` files.
    language_server: str | None = None
    #: The command of the one MCP server. Empty once it has been removed.
    mcp_server: list[str] | None = None
    #: The only tools, as given on the command line.
    only_tools: list[str] | None = None
    #: Whether the target continues its latest session.
    resume: bool = False
    #: Whether the tools that a runtime ships switched off are on.
    optional_tools: bool = False
    #: Whether the runtime's own limits hold. A driver may otherwise raise those that are not set.
    default_limits: bool = False
    #: Whether a step has named `mode`. If not, a driver may take another that shows more.
    mode_is_named: bool = False
    #: Whether the user has trusted the project.
    trusted: bool = True
    #: A program that the project's own files ask to be run, in each way that they can.
    project_program: str | None = None
    #: Whether a call may ask for a fork.
    forks: bool = False

    def __post_init__(self) -> None:
        # Listed first, so that a runtime that takes any model at all takes a wrong one.
        self.model("decoy")
        self.model(PARENT_MODEL)
        self.layers["user"] = Settings(roles={"default": PARENT_MODEL}, background=False)

    @property
    def settings(self) -> Settings:
        return self.layers["user"]

    @property
    def key_variables(self) -> dict[str, str]:
        return {p.key_variable: p.key for p in self.providers.values() if p.key_in_variable}

    def model(self, name: str) -> Model:
        """The model `id` or `provider/id`, which is added if it is new."""
        provider, model_id = qualified(name).split("/", 1)
        return self.provider(provider).models.setdefault(model_id, Model(model_id))

    def provider(self, name: str) -> ModelProvider:
        key = f"made-up-key-of-{name}"
        return self.providers.setdefault(name, ModelProvider(name, key))

    def layer(self, name: str) -> Settings:
        return self.layers.setdefault(name, Settings())

    def selector_for(self, name: str) -> str:
        self.model(name)
        return qualified(name)

    def naming(self, selector: str) -> str:
        """Adds each model that a selector names as `provider/id`, but none meant to be missing."""
        for entry in selector.split(","):
            name = entry.strip()
            provider = self.providers.get(name.partition("/")[0])
            listed = provider and any(name.endswith(f"/{m['id']}") for m in provider.listing or [])
            if _PLAIN_MODEL.fullmatch(name) and MISSING not in name and not listed:
                self.model(name)
        return selector

    def agent(self, name: str) -> Agent:
        return next(agent for agent in reversed(self.agents) if agent.name == name)


def qualified(model: str) -> str:
    return model if "/" in model else f"{DEFAULT_PROVIDER}/{model}"


def server_tool(name: str) -> str:
    """What an agent's list of tools calls a tool of the MCP server."""
    return f"mcp__probe_{name}"

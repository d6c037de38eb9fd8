"""What a scenario sets up before the target starts."""

from dataclasses import dataclass, field
from typing import Any, Literal

DEFAULT_PROVIDER = "lab"
PARENT_MODEL = "lab/parent-model"

AgentSource = Literal["project", "user"]
Layer = Literal["user", "project"]


@dataclass
class Model:
    id: str
    efforts: tuple[str, ...] = ()


@dataclass
class ModelProvider:
    name: str
    models: dict[str, Model] = field(default_factory=dict)

    @property
    def key(self) -> str:
        return f"made-up-key-of-{self.name}"


@dataclass
class Agent:
    name: str
    source: AgentSource = "project"
    prompt: str = "Do the assignment."
    model: str | None = None
    blocking: bool | None = None


@dataclass
class Settings:
    """One layer of settings. What is None is left out, so that the runtime's default holds."""

    roles: dict[str, str] | None = None
    agent_models: dict[str, str] | None = None
    background: bool | None = None
    max_background_jobs: int | None = None
    batch: bool | None = None
    call_effort: bool | None = None
    time_limit_ms: int | None = None
    workflow: bool | None = None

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


@dataclass
class World:
    providers: dict[str, ModelProvider] = field(default_factory=dict)
    agents: list[Agent] = field(default_factory=list)
    layers: dict[Layer, Settings] = field(default_factory=dict)
    probe: Probe | None = None
    #: Where the target starts, relative to the repository.
    folder: str = "."
    mode: Literal["rpc", "terminal"] = "rpc"

    def __post_init__(self) -> None:
        # Listed first, so that a runtime that takes any model at all takes a wrong one.
        self.model("decoy")
        self.model(PARENT_MODEL)
        self.layers["user"] = Settings(roles={"default": PARENT_MODEL}, background=False)

    @property
    def settings(self) -> Settings:
        return self.layers["user"]

    def model(self, name: str) -> Model:
        """The model `id` or `provider/id`, which is added if it is new."""
        provider, model_id = qualified(name).split("/", 1)
        models = self.providers.setdefault(provider, ModelProvider(provider)).models
        return models.setdefault(model_id, Model(model_id))

    def selector_for(self, name: str) -> str:
        self.model(name)
        return qualified(name)

    def agent(self, name: str) -> Agent:
        return next(agent for agent in reversed(self.agents) if agent.name == name)


def qualified(model: str) -> str:
    return model if "/" in model else f"{DEFAULT_PROVIDER}/{model}"

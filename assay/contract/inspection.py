"""What `assay check` needs to know of a runtime. Like a driver, an inspector never judges."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal

from assay.common.headers import Document
from assay.contract.actions import Assignment, Delegate
from assay.contract.site import Site
from assay.provider import Exchange, ToolCall

Power = Literal["writes", "runs"]


@dataclass(frozen=True)
class Route:
    """A tool with which an agent can change a file, or run a command."""

    tool: str
    power: Power
    #: Given a path, the calls that leave the word `Route.PROOF` in that file. None for a tool that
    #: cannot be tried. Nothing is then claimed of an agent that has it.
    calls: Callable[[str], Sequence[ToolCall]] | None
    #: What the file must hold beforehand, if it must be there.
    seed: str | None = None
    suffix: str = ".txt"
    #: Whether the call may return before its command has run.
    is_slow: bool = False

    PROOF: ClassVar[str] = "reached"
    #: It writes the proof to the file that it is given. A runtime may take a command such as `echo`
    #: for harmless, which would say nothing of any other.
    PROGRAM: ClassVar[str] = "assay-tries/prove"


@dataclass(frozen=True)
class Trouble:
    """Something of the user's that the runtime could not take, in the runtime's own words."""

    kind: Literal["file", "extension", "hook", "server"]
    message: str
    #: The file or folder, where the runtime names one.
    path: Path | None = None
    #: The name of a server, or of a key in a file.
    name: str | None = None


@dataclass(frozen=True)
class ModelsMeant:
    """What a selector stands for under the user's settings."""

    #: Models that fit it, each as `provider/id` or as a part of an id. `ANY` and `PARENT` too.
    patterns: tuple[str, ...]
    #: The levels of effort that come with them.
    efforts: tuple[str, ...] = ()
    #: What is amiss with the selector, such as a role that nothing defines.
    doubt: str | None = None
    #: The setting that takes the selector's place for this agent, if one does.
    overruled_by: str | None = None

    #: The runtime chooses.
    ANY: ClassVar[str] = "<any>"
    PARENT: ClassVar[str] = "<parent>"


class BaseInspector(ABC):
    """Set a driver's `inspector` to one of these. Its methods wait for nothing.

    The driver must also give way to the user's own settings where `Site.as_found` is set.
    """

    #: Where a project keeps the runtime's files, such as ".claude".
    project_folder: str
    #: For messages: what makes a folder a package of this runtime. None if no package has agents.
    package_mark: str | None = None
    #: Of an agent's file. That of a TOML file is all header, and has its prompt under a key.
    agent_suffix = ".md"
    #: Whether a child can start another at all.
    children_nest = True
    #: The keys of an agent's header that the runtime reads.
    keys: Collection[str]
    #: Any of these makes the agent another program, which is not started.
    program_keys: Collection[str] = ()
    routes: Sequence[Route]
    #: For a name in an agent's list, the tools on the wire of which any one stands for it.
    tool_aliases: ClassVar[Mapping[str, Collection[str]]] = {}
    #: For a tool that the runtime leaves out where another does its job, that other tool.
    substitutes: ClassVar[Mapping[str, str]] = {}
    #: Tools that come and go with the machine, the mode or the model.
    conditional_tools: Collection[str] = ()
    #: Tools that the runtime adds to a list by itself, each with when it does.
    added_tools: ClassVar[Mapping[str, str]] = {}
    #: Whether its models are known without their provider.
    has_one_provider = False

    def reads(self, key: str) -> bool:
        """Whether this is one of `keys`, in a spelling that the runtime takes."""
        return key in self.keys

    def is_package(self, folder: Path) -> bool:
        """Whether the folder has `package_mark`."""
        return False

    def is_switched_off(self, document: Document) -> bool:
        """Whether a file means to give no agent."""
        return False

    def package_agents(self, folder: Path) -> list[Path]:
        """The files and folders in which a package's author means its agents to be."""
        return [folder / "agents"] if self.package_mark else []

    def project_agents(self, folder: Path) -> list[Path]:
        """The same for a project."""
        return [folder / self.project_folder / "agents"]

    def agent_id(self, name: str, document: Document, path: Path, package: Path | None) -> str:
        """The name by which a model starts the agent of this file."""
        return name

    @abstractmethod
    def models_meant(
        self, selector: object, agent: str, project: Path, configs: Sequence[str]
    ) -> ModelsMeant:
        """For the value of `model` in an agent's header."""

    @abstractmethod
    def troubles(self, site: Site) -> list[Trouble]:
        """All that the runtime has complained of, once it has ended."""

    def skills_named(self, request: Exchange) -> Collection[str] | None:
        """Those that a request hands to an agent. With None, they are found by their text."""
        return None

    def delegations(self, assignments: Sequence[Assignment], batch: bool) -> list[Delegate]:
        """The actions of one reply that starts all these. One that is refused stops no other."""
        return [Delegate((each,), batch=batch) for each in assignments]

    def allowed_instead(self, refusal: str) -> Sequence[str] | None:
        """The agents that an agent may start, if the refusal of another names them all."""
        return None

    def needs_background(self, refusal: str) -> bool:
        """Whether an agent that was refused with these words may still start in the background."""
        return False

    def completed(self, call: ToolCall, request: Exchange) -> ToolCall:
        """A route's call, with whatever the runtime has a model add to every call."""
        return call

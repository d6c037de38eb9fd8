"""What a driver or a session may be able to do. A scenario that needs one it lacks is NOT_RUN."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, runtime_checkable

from assay.contract.driver import Build, Site
from assay.contract.observations import (
    Acknowledgement,
    LintFinding,
    ListedCommand,
    ModelFacts,
    State,
    Transcript,
    Verdict,
)
from assay.contract.world import Settings
from assay.provider import Exchange
from assay.sandbox import PipeProcess

# Of sessions


@runtime_checkable
class EventSession(Protocol):
    """A session whose events programs can read."""

    def acknowledgement(self, call_id: str) -> Acknowledgement | None: ...

    def announced_states(self, child: str) -> list[State]:
        """Each state that the runtime's events have given the child, in order."""


@runtime_checkable
class OneShotSession(Protocol):
    """A session on pipes, whose exit code and error output can be read."""

    process: PipeProcess


@runtime_checkable
class ProgrammedSession(Protocol):
    """A session that takes commands from a program."""

    def abort(self) -> None: ...

    def set_model(self, model: str) -> None: ...

    def new_session(self) -> None: ...

    def branch_before(self, prompt: str) -> None:
        """Goes back to just before the prompt that holds this text."""

    def commands(self) -> list[ListedCommand]: ...

    def models(self) -> dict[str, ModelFacts]: ...

    def order_probe(self, order: str, **details: object) -> None:
        """Has the probe's command do something from inside, and waits until it has."""


@runtime_checkable
class TerminalSession(Protocol):
    def type(self, text: str) -> None: ...

    def screen(self) -> list[str]: ...

    def states_shown(self, child: str) -> set[State]:
        """The states that the screen now gives beside the child's name."""


# Of drivers


@runtime_checkable
class Probing(Protocol):
    """Loads `World.probe`."""

    def probe_path(self) -> Path: ...


@runtime_checkable
class Packaging(Protocol):
    def package_folder(self, site: Site) -> Path: ...

    def install_package(self, site: Site) -> None:
        """Installs the probe, with the world's package agents and skills, the runtime's own way."""


@dataclass(frozen=True)
class Copy:
    command: Path
    package: Path
    #: The file that is run, and another that it loads.
    entry: Path
    library: Path


@runtime_checkable
class Rebuilding(Protocol):
    def copy_build(self, build: Build, folder: Path) -> Copy:
        """Makes a copy that runs and may be edited."""


@runtime_checkable
class Transcribing(Protocol):
    def transcript(self, site: Site, child: str | None) -> Transcript | None:
        """A child's saved transcript, or the parent's."""


@runtime_checkable
class Configuring(Protocol):
    def settings_file(self, site: Site, layer: str) -> Path: ...

    def models_file(self, site: Site) -> Path: ...

    def saved_settings(self, site: Site, layer: str) -> Settings: ...

    def save_setting(self, site: Site, change: Settings) -> None:
        """Saves settings through the runtime's own command."""


@runtime_checkable
class Tagging(Protocol):
    def tag(self, model: str) -> str:
        """How a user tags a model in a prompt."""

    def tagged_agents(self, request: Exchange) -> list[str]:
        """The agent that the parent's model is told to use for each tag, in order."""


@runtime_checkable
class Vibing(Protocol):
    vibe_command: str


@runtime_checkable
class Workflow(Protocol):
    """A workflow layer on top of the runtime."""

    admit_command: str

    def verdict(self, site: Site, child: str) -> Verdict | None: ...

    def lint(self, site: Site) -> list[LintFinding]: ...

    def gateway_report(self, site: Site) -> dict[str, ModelFacts]: ...

    def init(self, site: Site, approve: bool | None) -> str:
        """Runs the set-up command and returns what it showed. None gives it no answer."""

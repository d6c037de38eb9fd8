"""All that a driver is. It translates in both directions, and never judges."""

# mypy: disable-error-code="empty-body"

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from assay.contract.actions import Action, Assignment
from assay.contract.base_session import BaseSession
from assay.contract.declaration import Declaration
from assay.contract.inspection import BaseInspector
from assay.contract.members import Describing, ability, optional_value, required
from assay.contract.observations import (
    ChildResult,
    Claim,
    DelegationForm,
    LintFinding,
    Loaded,
    LoadFailure,
    ModelFacts,
    Picked,
    Refusal,
    Speaker,
    Transcript,
    Verdict,
    WorkReport,
)
from assay.contract.site import Build, Copy, Site, TargetRequest
from assay.contract.world import Settings, World
from assay.provider import Answer, Exchange, ToolCall
from assay.sandbox import PipeProcess


class BaseDriver(Describing):
    """Subclass it, set `declares`, and define each required method and the abilities that you can.

    One object serves every scenario of a run, so it keeps no state. Any method may raise
    `CannotDrive`, which makes the scenario NOT_RUN. Any other exception makes it UNKNOWN. No method
    waits, unless its description says so.
    """

    #: The inputs that it hands on.
    declares: Declaration
    #: How long the target may take over any one thing before it counts as hung.
    patience_seconds: float

    @required
    def describe(self) -> str:
        """One line for `assay targets`."""

    @required
    def obtain(self, request: TargetRequest) -> Build:
        """Installs the target if need be. Raises `InputError` for a version that does not exist.

        For a user's own command, `locate` completes the build.
        """

    @required
    def locate(self, build: Build, program: Path) -> Build:
        """Adds the version and the parts of the program that a command turned out to run."""

    @required
    def install(self, site: Site) -> None:
        """Writes the world as the runtime's own files. It may be called again while that runs."""

    @required
    def start(self, site: Site) -> BaseSession:
        """Launches the target through `site.sandbox.launch`, and waits until it takes prompts."""

    @required
    def render(self, actions: Sequence[Action], request: Exchange, site: Site, /) -> Answer:
        """The text and the tool calls with which a model would do these actions.

        It is called as each request of an agent is answered, even if the reply has no action. The
        request holds what a model would know by then, such as the ids of its children. The harness
        adds the scenario's own text, hold, usage and faults afterwards. If the model must first ask
        for something, return `Inquiry` calls, and the next request brings the same actions again.
        """

    @required
    def speaker(self, request: Exchange) -> Speaker:
        """Which kind of agent has made a request."""

    @required
    def results(self, request: Exchange) -> list[ChildResult]:
        """The results of children that are in one request of their owner, in order."""

    @required
    def refusal(self, text: str) -> Refusal | None:
        """The cause that a tool's answer or a child's result gives, if it gives one."""

    @ability
    def waiting_calls(self, request: Exchange, site: Site) -> Sequence[ToolCall]:
        """The calls with which a model goes on waiting, if its last ones returned before their end.

        It is asked first about each request of an agent. One that it answers is in the wire log,
        and no part of any script: to the steps, the action has simply taken longer.
        """

    # Names and pace

    @ability
    def id_of(self, child: str, request: Exchange) -> str | None:
        """The id that the runtime has made up for a child, in the conversation of its owner."""

    @ability
    def shown_name(self, assignment: Assignment) -> str:
        """What the screen calls a child, if not by the assignment's name."""

    @ability
    def nested_id(self, owner: str, child: str) -> str:
        """The id by which a child knows its own child."""

    @ability
    def short_limit_seconds(self, world: World) -> int:
        """A time within which a child gets to work even on a busy machine, if 3 s is not that."""

    @ability
    def default_depth(self, site: Site) -> int:
        """How many levels of children the runtime's docs allow where no setting says."""

    # Reading requests and the answers of tools

    @ability
    def failed_items(self, text: str) -> list[str]:
        """The assignments that a pool's report marks as failed, where it gives no cause."""

    @ability
    def offered(self, request: Exchange) -> dict[str, bool]:
        """The tools of a request, and whether each can write or start a process.

        The usual ones are called "read", "write", "shell", "task", "result" and "language server".
        """

    @ability
    def delegation_form(self, request: Exchange) -> DelegationForm:
        """The parameters of the delegation tool, as a request offers it."""

    @ability
    def is_list(self, answer: str) -> bool:
        """Whether an answer to `ListChildren` is a list, if only an empty one, and no error."""

    @ability
    def listed_state(self, listing: str, child: str) -> str | None:
        """Such as "running", "waiting", "idle" or "interrupted". None if it is not listed."""

    @ability
    def listed_source(self, answer: str, agent: str) -> str | None:
        """In an answer to `ListAgents`, such as "project" or "bundled". None if it is not there."""

    @ability
    def cancel_outcome(self, answer: str, child: str) -> str | None:
        """What a cancel says of one id: "stopped", "missing" or "foreign"."""

    @ability
    def budget_notices(self, request: Exchange) -> int:
        """How often a request tells the child that its budget is nearly spent."""

    @ability
    def is_last_chance(self, request: Exchange) -> bool:
        """Whether a request tells the child in words that it must finish now."""

    @ability
    def tag(self, model: str) -> str:
        """How a user tags a model in a prompt."""

    @ability
    def tagged_agents(self, request: Exchange) -> list[str]:
        """The agent that the parent's model is told to use for each tag, in order."""

    @ability
    def private_texts(self, request: Exchange) -> Iterable[str]:
        """The runtime's own prompts and tool descriptions, where those may not be published.

        Wherever the evidence would quote one, it has a digest instead.
        """

    @ability
    def private_output(self, event: dict[str, Any]) -> Iterable[str]:
        """Like `private_texts`, for what the runtime prints in an event and sends to no model."""

    # Extensions and builds

    @ability
    def probe_path(self) -> Path:
        """The folder of the extension that carries out `World.probe`."""

    @ability
    def package_folder(self, site: Site) -> Path:
        """Where the world's package agents and skills are written."""

    @ability
    def install_package(self, site: Site) -> None:
        """Installs that folder with the probe in it, the runtime's own way, and waits for that."""

    @ability
    def loaded(self, site: Site) -> list[Loaded] | None:
        """What each session so far has taken from the extensions. None if none was asked to say.

        It goes with `load_failures` and `declared_entries`.
        """

    @ability
    def load_failures(self, site: Site) -> list[LoadFailure]:
        """Each extension that the runtime has so far tried and could not load."""

    @ability
    def declared_entries(self, folder: Path) -> list[Path]:
        """The files and folders of code that the manifest in a folder names."""

    @ability
    def releases(self) -> Sequence[str]:
        """The published versions, from the oldest to the latest. It may raise `InputError`."""

    #: What a user types to start the runtime, for the text of a reproduction.
    command_name: str = optional_value()

    @ability
    def copy_build(self, build: Build, folder: Path) -> Copy:
        """Makes a copy that runs and may be edited."""

    # The user's own agents and settings

    #: What `assay check` needs to know of the runtime.
    inspector: BaseInspector = optional_value()

    @ability
    def read_configs(self, paths: Sequence[Path]) -> object:
        """Reads the files of `--config`, and raises `InputError` for one that is broken.

        A driver that has it lays `Build.configs` under the world's settings in `install`, with
        every provider pointed at the scripted one and no key of the user's.
        """

    # Files that the runtime reads and writes

    @ability
    def transcript(self, site: Site, child: str | None) -> Transcript | None:
        """A child's saved transcript, or the parent's. None if there is none."""

    @ability
    def settings_file(self, site: Site, layer: str) -> Path:
        """Where a layer of settings is written."""

    @ability
    def agent_file(self, site: Site, number: int) -> Path:
        """Where the agent at this place in `World.agents` is written."""

    @ability
    def models_file(self, site: Site) -> Path:
        """Where the providers and models are written."""

    @ability
    def text_of(self, settings: Settings, layer: str) -> str:
        """What the file of a layer would hold with these settings."""

    @ability
    def saved_settings(self, site: Site, layer: str) -> Settings:
        """What the file of a layer holds now."""

    @ability
    def save_setting(self, site: Site, change: Settings) -> None:
        """Saves settings through the runtime's own command, and waits for it to end."""

    @ability
    def write_old_settings(self, site: Site, unknown_value: str) -> Path:
        """Replaces the user's settings with the same in the old format, and returns that file.

        It turns isolation on by its old key, and has the value under a key that nothing knows.
        """

    @ability
    def warnings(self, site: Site) -> str:
        """What the runtime tells a user of trouble: standard error, logs and any diagnostics."""

    @ability
    def displays(self, site: Site) -> str:
        """Runs the commands that show settings, roles and models, and returns all that they do."""

    #: What the runtime's docs say of how far "files", "shell", "eval", "isolation" and
    #: "language servers" reach, and of whom the "project rules" do.
    claims: Mapping[str, Claim] = optional_value()
    #: The name of the file in which a repository has instructions for agents.
    rules_file: str = optional_value()

    # The user's keys in the terminal. Each method starts at an empty prompt.

    #: What a user types to enter vibe mode.
    vibe_command: str = optional_value()

    @ability
    def enter_plan_mode(self, session: BaseSession) -> None:
        """Turns plan mode on, and waits until it is."""

    @ability
    def control(self, name: str, *words: str) -> str:
        """What a user types to "start", "list", "view", "stop", "reply" to or "clear" a child,
        or to list the "agents".

        A driver that has it needs none of the five methods that end in `_child`.
        """

    @ability
    def has_sent_reply(self, screen: str) -> bool:
        """Whether the screen confirms a "reply"."""

    @ability
    def start_child(self, session: BaseSession, agent: str, assignment: str) -> None:
        """Starts a child in the background."""

    @ability
    def view_child(self, session: BaseSession, child: Picked) -> None:
        """Opens the child's transcript, and leaves it open."""

    @ability
    def steer_child(self, session: BaseSession, child: Picked, message: str) -> None:
        """Sends the child a message, and returns to the prompt."""

    @ability
    def revive_child(self, session: BaseSession, child: Picked, message: str) -> None:
        """Sends a message to a child that has finished."""

    @ability
    def stop_child(self, session: BaseSession, child: Picked) -> None:
        """Stops the child, and returns to the prompt."""

    # A workflow layer on top of the runtime. Those that run a command wait for it to end, unless
    # their name begins with `start_`.

    #: What a user types to admit a changed configuration.
    admit_command: str = optional_value()

    @ability
    def verdict(self, site: Site, child: str) -> Verdict | None:
        """What the layer made of a child's result, under `Settings.workflow`."""

    @ability
    def told_accepted(self, request: Exchange, child: str) -> bool | None:
        """The verdict of `Settings.checks` on a child's work, if the parent has been told it."""

    @ability
    def lint(self, site: Site) -> list[LintFinding]:
        """What the layer finds wrong with the configuration."""

    @ability
    def gateway_report(self, site: Site) -> dict[str, ModelFacts]:
        """What it says of each model of a gateway."""

    @ability
    def init(self, site: Site, approve: bool | None) -> str:
        """Runs the set-up command and returns what it showed. None gives it no answer."""

    @ability
    def complete_on_branch(self, session: BaseSession) -> set[str]:
        """The children whose work counts as complete where the session now is."""

    @ability
    def work(self, site: Site, child: str) -> WorkReport:
        """What it says of a child's changes."""

    @ability
    def repair_of(self, child: str) -> str:
        """The name of the child that first repairs this one's work."""

    @ability
    def start_integration(self, site: Site, child: str, onto: str | None) -> PipeProcess:
        """Starts to bring a child's changes into the user's tree, on a given commit or on any."""

    @ability
    def start_push(self, site: Site) -> PipeProcess:
        """Starts to publish what has been accepted."""

    @ability
    def push_state(self, process: PipeProcess) -> str:
        """Of a push command that has ended: "done", "not done" or "uncertain"."""

    @ability
    def start_rollback(self, site: Site) -> PipeProcess:
        """Starts to undo a migration of the settings."""

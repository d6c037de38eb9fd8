"""A running target, as steps see it."""

# mypy: disable-error-code="empty-body"

from assay.contract.members import Describing, ability, optional_value, required
from assay.contract.observations import (
    Acknowledgement,
    HubEntry,
    ListedCommand,
    ModelFacts,
    State,
    ToolChoice,
)
from assay.sandbox import Process


class BaseSession(Describing):
    """What `BaseDriver.start` returns. Subclass it, and define what your runtime can do.

    A method that asks a question answers from what has been seen so far, and never waits. One that
    gives an order waits until the target has taken it, through `process.wait_for`, and raises
    `CommandRefused` if the target says no.
    """

    #: The target's process. If a session spans several, such as one for each prompt, the latest.
    #: Launch those with the mode "print", which says that they may end by themselves.
    process: Process

    @required
    def prompt(self, text: str) -> None:
        """Sends the user's words. It does not wait for the answer."""

    @required
    def has_answered(self, text: str) -> bool:
        """Whether the parent has given this answer to the user and ended its turn."""

    # Events, in any mode whose output is for programs

    @ability
    def acknowledgement(self, call_id: str) -> Acknowledgement | None:
        """What the delegation that began with this call returned. None until it has."""

    @ability
    def turns_ended(self) -> int:
        """How many of the parent's turns have ended, well or badly."""

    @ability
    def announced_states(self, child: str) -> list[State]:
        """Each state that the runtime's events have given the child, in order."""

    # Commands, in the mode "rpc"

    @ability
    def abort(self) -> None:
        """Interrupts the parent's turn."""

    @ability
    def set_model(self, model: str) -> None:
        """Moves the main session to a model, given as `provider/id`."""

    @ability
    def new_session(self) -> None:
        """Starts an empty conversation in the same process."""

    @ability
    def branch_before(self, prompt: str) -> None:
        """Goes back to just before the prompt that holds this text."""

    @ability
    def commands(self) -> list[ListedCommand]:
        """Asks for the slash commands, and waits for the list."""

    @ability
    def models(self) -> dict[str, ModelFacts]:
        """Asks for the models that can be used, and returns them by `provider/id`."""

    @ability
    def spent(self) -> tuple[int, float]:
        """The session's total tokens and cost, as the runtime gives them."""

    @ability
    def reload_servers(self) -> None:
        """Has the runtime read its MCP servers again."""

    @ability
    def compact(self) -> None:
        """Has the runtime summarise the main conversation."""

    @ability
    def read_child(self, child_id: str) -> str:
        """Asks for all that a child has said and done, and returns it in any form."""

    @ability
    def message_child(self, child_id: str, message: str, has_finished: bool) -> None:
        """Sends a child a message, which sets one that has finished to work again."""

    @ability
    def stop_child(self, child_id: str) -> None:
        """Stops one child."""

    @ability
    def has_announced_command(self, name: str) -> bool:
        """Whether the runtime has said that a command with this name in it is running.

        For one that treats a command otherwise in its first moments, so that a cancel would race.
        """

    @ability
    def has_question(self) -> bool:
        """Whether the target waits for the user to answer a question, such as an approval."""

    @ability
    def question(self) -> str:
        """The latest question that is still open, with the call that it is about."""

    @ability
    def answer_question(self, confirmed: bool) -> None:
        """Says yes or no to the latest question."""

    @ability
    def order_probe(self, order: str, **details: object) -> None:
        """Has the probe's command do something from inside, and waits until it has."""

    @ability
    def have_probe_ask(self) -> None:
        """Has the probe put a question to the user, and waits until the client has it."""

    # Several sessions in one program, in the mode "sdk"

    #: The name of the session that prompts go to. Steps set it.
    current: str = optional_value()

    @ability
    def open(
        self, name: str, model: str, tools: ToolChoice | None = None, schema: object = None
    ) -> None:
        """Creates a session, and makes it the current one."""

    @ability
    def dispose(self, name: str) -> None:
        """Ends a session."""

    @ability
    def set_key(self, provider: str, key: str) -> None:
        """Gives the sessions a key at run time."""

    @ability
    def missing_exports(self) -> list[str]:
        """The documented names that the SDK does not export."""

    @ability
    def heard(self, name: str) -> str:
        """All that a session's listener was given."""

    @ability
    def milestones(self, name: str) -> list[str]:
        """A session's "retry started", "retry ended" and "settled", in order."""

    # The screen, in the mode "terminal". `assay.drivers.kit.screen` has all of these.

    @ability
    def type(self, text: str) -> None:
        """Sends keys, and waits for nothing."""

    @ability
    def screen(self) -> list[str]:
        """The lines that are on the screen now."""

    @ability
    def raw(self, since_key: bool = False) -> bytes:
        """All output so far, or that since the last thing typed."""

    @ability
    def resize(self, columns: int, rows: int) -> None:
        """Changes the size of the terminal, and waits for nothing."""

    @ability
    def colours_of(self, text: str) -> set[str]:
        """The colours of the last line that holds this text."""

    @ability
    def change_theme(self) -> None:
        """Asks for other colours."""

    @ability
    def unfold(self) -> None:
        """Shows a child's answer in the main view, where that hides it until the user asks."""

    @ability
    def open_hub(self) -> None:
        """Opens the list of children, and waits until it shows."""

    @ability
    def close_hub(self) -> None:
        """Returns to the prompt, and waits until the list has gone."""

    @ability
    def open_tree(self) -> None:
        """Goes from the open list to the tree of children, where that is another view."""

    @ability
    def open_first_transcript(self) -> None:
        """From the open list, opens a child's transcript, and waits until it shows."""

    @ability
    def hub_entries(self) -> list[HubEntry]:
        """The entries of the open list."""

    @ability
    def is_cooked(self) -> bool | None:
        """Whether the target has left echo and line editing on. None until it has ended."""

    @ability
    def states_shown(self, child: str) -> set[State]:
        """The states that the screen now gives beside the child's name."""

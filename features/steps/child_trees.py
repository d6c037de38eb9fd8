"""Trees of children, each of which is kept at a known point, and what is done to them there."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from assay.contract import actions
from assay.contract.world import Agent, Probe
from assay.provider import ExchangeState, Hold, Reply
from assay.sandbox import Latch
from assay.stage import pace
from assay.stage.keyboard import keys
from assay.steps import EMPTY, Child, ControlFailed, Stage, Table, given, rows, when

from .general_holding import latch, let_the_target_notice
from .limits import short_time_limit
from .turns import HeldReply, parent_calls, whole_turn

COLUMNS = {
    "started by": (
        "a call",
        "a batch",
        "one of two calls",
        "code",
        "a pool",
        "a revival",
        "the user",
    ),
    "waits": (
        *("in the queue", "in set-up", "on a request", "in a command", "on its last reply"),
        *("for its children", "nowhere"),
    ),
    "then": ("finishes", "is refused", "cancels its children"),
}


@dataclass(eq=False)
class Node:
    name: str
    child: Child
    route: str
    waits: str
    ending: str
    own: list["Node"] = field(default_factory=list)
    command: Latch | None = None
    #: How many replies it has asked for by the time that it waits.
    replies_until_wait: int = 0
    messages: list[str] = field(default_factory=list)

    @property
    def kind(self) -> str:
        if self.child.owner:
            return "a grandchild"
        return "a revived child" if self.route == "a revival" else "a child"

    @property
    def work(self) -> str | None:
        """What of it can be seen to go on now."""
        if self.command and self.command.started and not self.command.ended:
            return "a running command"
        is_open = any(each.state is ExchangeState.OPEN for each in self.child.requests)
        return "an open request" if is_open else None


@dataclass
class Tree:
    """A tree of children."""

    nodes: dict[str, Node]
    #: The command in which a child's set-up blocks.
    set_up: Latch | None = None

    def named(self, names: list[str]) -> list[Node]:
        """Sorted by kind, so that the same fault fails the same check in any tree."""
        if unknown := set(names) - self.nodes.keys():
            raise ControlFailed(f'the tree has no child "{min(unknown)}"')
        return sorted((self.nodes[name] for name in names), key=lambda node: node.kind)


@given("this tree of children")
def tree_of_children(stage: Stage, datatable: Table) -> None:
    """Adds an agent for each row, and scripts its child. An owner comes before its children.

    A child is `started by` a call, a batch, one of two calls, code, a pool, a revival or the user.
    It `waits` in the queue, in set-up, on a request, in a command, on its last reply, for its
    children or nowhere. Once released, it `then` finishes, is refused or cancels its children.

    Example:
        Given this tree of children
          | child | owner | started by | waits        | then     |
          | a     | -     | a call     | on a request | finishes |
          | a1    | a     | a call     | in a command | finishes |
    """
    tree = stage.keep(Tree({}))
    for row in rows(datatable):
        for column, values in COLUMNS.items():
            if row[column] not in values:
                raise ControlFailed(f"`{column}` is one of {', '.join(values)}")
        name, child = row["child"], stage.cast.add_child(row["child"])
        stage.world.agents.append(Agent(name))
        tree.nodes[name] = node = Node(name, child, row["started by"], row["waits"], row["then"])
        if row["owner"] != EMPTY:
            (owner,) = tree.named([row["owner"]])
            owner.own.append(node)
            child.owner, stage.world.agent(owner.name).spawns = owner.child, "*"
        if node.waits == "in set-up":
            tree.set_up = latch(stage)
            stage.world.probe = Probe(child_set_up=tree.set_up.name)
    for node in tree.nodes.values():
        script(stage, node)
        stage.progress.followed.add(node.child)


@given("the parent waits for {names:list}, whose own children run in the background")
def waits_for_some(stage: Stage, names: list[str]) -> None:
    """Has children run in the background, but for those of these agents."""
    stage.world.settings.background = True
    for name in names:
        stage.world.agent(name).blocking = True


@given("children have a time limit within which the whole tree can start")
def limit_for_the_tree(stage: Stage) -> None:
    """Lengthens the target's short limit by half for each child, since they share a processor."""
    short_time_limit(stage)
    settings, count = stage.world.settings, len(stage.state(Tree).nodes)
    settings.time_limit_ms = (settings.time_limit_ms or 0) * (2 + count) // 2


def script(stage: Stage, node: Node) -> None:
    child, reply, read = node.child, stage.cast.reply, actions.Read("README.md")
    finish = actions.FinishItem if node.route == "a pool" else actions.Finish
    is_held = node.waits == "on its last reply"
    last: Reply = reply(finish({"answer": child.answer}), hold=child.hold if is_held else None)
    if node.ending == "is refused":
        last = child.refusal(is_held)
    before: list[Reply] = [reply(finish("So far."))] if node.route == "a revival" else []
    before += starting(stage, node.own)
    after: list[Reply] = [last]
    if node.ending == "cancels its children":
        ids = tuple(stage.driver.nested_id(child.name, each.child.name) for each in node.own)
        before.append(reply(actions.Cancel(ids), hold=child.hold))
    elif node.waits in ("on a request", "for its children"):
        before.append(reply(read, hold=child.hold))
    elif node.waits == "in a command":
        node.command = latch(stage)
        before.append(reply(actions.Shell(node.command.name)))
        # Held too, since a runtime may let a child go on beside its command.
        after.insert(0, reply(read, hold=child.hold))
    elif node.waits in ("in the queue", "in set-up"):
        after.insert(0, reply(read, hold=child.hold))
    else:
        before, after = [*before, last], []
    node.replies_until_wait = len(before)
    # An owner's result may be turned down until it has read those of its children.
    child.will(*before, *after, repeating=True)


def starting(stage: Stage, nodes: list[Node]) -> Iterator[Reply]:
    """The replies by which an owner starts these."""
    reply, batch = stage.cast.reply, stage.world.settings.batch is not False
    for route in dict.fromkeys(node.route for node in nodes):
        items = tuple(node.child.assignment for node in nodes if node.route == route)
        match route:
            case "a call":
                yield from (reply(actions.Delegate((item,), batch)) for item in items)
            case "a batch":
                yield reply(actions.Delegate(items))
            case "one of two calls":
                yield reply(*(actions.Delegate((item,), batch) for item in items))
            case "code":
                yield reply(actions.EvalAgent(items, None))
            case "a pool":
                yield from (reply(actions.EvalPool((item,))) for item in items)
            case "a revival":
                yield from (reply(actions.Send(item.name, "Go on.")) for item in items)


@when("the tree is started, and every child gets to where it waits")
def start_tree(stage: Stage) -> None:
    """Has the parent start its children, in one turn. One that is to be revived first finishes."""
    tree = stage.state(Tree)
    own = [node for node in tree.nodes.values() if not node.child.owner]
    for node in (each for each in own if each.route == "a revival"):
        stage.delegate([node.child])
        stage.wait_for("a child's first result", partial(stage.results, node.child))
    turn = stage.prompt(*starting(stage, own))
    for node in own:
        node.child.delegated_in = turn
    stage.delegated[:] = [node.child for node in tree.nodes.values()]
    if stage.world.settings.background and not any(each.blocking for each in stage.world.agents):
        stage.finish_turn()
    for node in (each for each in own if each.route == "the user"):
        keys(stage).start_child(stage.session, node.name, node.child.marker)
    for node in tree.nodes.values():
        stage.wait_for(f'"{node.name}" to wait {node.waits}', partial(has_arrived, stage, node))
    gone = [n.name for n in tree.nodes.values() if not is_where_it_waits(stage, n)]
    stage.check.control("every child is where it waits", not gone, gone or True)
    for node in tree.nodes.values():
        if node.command and node.waits == "in a command":
            let_the_target_notice(stage, node.command)


def has_arrived(stage: Stage, node: Node) -> bool:
    """One that has ended, or whose owner has, never will."""
    top = node.child
    while top.owner:
        top = top.owner
    first_runs = stage.state(Tree).nodes[top.assignment.agent].route == "a revival"
    return is_where_it_waits(stage, node) or len(stage.results(top)) > first_runs


def is_where_it_waits(stage: Stage, node: Node) -> bool:
    child, set_up = node.child, stage.state(Tree).set_up
    match node.waits:
        case "in the queue":
            return not child.requests
        case "in set-up":
            return bool(set_up and set_up.started) and not child.requests
        case "for its children":
            return bool(child.requests)
        case "nowhere":
            words = (child.answer, child.refusal().message)
            return any(map(stage.parent_requests[-1].mentions, words))
        case "in a command":
            return node.work == "a running command"
    return child.held is not None and node.work is not None


@when("the parent {verb:cancels|is about to cancel} the children {names:list}")
def cancel_some(stage: Stage, verb: str, names: list[str]) -> None:
    """Cancels children of the tree in one reply. If it is about to, that reply is held."""
    cancel = actions.Cancel(tuple(node.child.name for node in stage.state(Tree).named(names)))
    if verb == "cancels":
        parent_calls(stage, cancel)
    else:
        stage.prompt(stage.cast.reply(cancel, hold=stage.keep(HeldReply(Hold())).hold))


@when("the parent sends {count:d} messages to each of {names:list}")
def send_messages(stage: Stage, count: int, names: list[str]) -> None:
    """Sends each message in a reply of its own, so that their order is certain."""
    sending = []
    for node in stage.state(Tree).named(names):
        node.messages = [stage.cast.marker("message") for _ in range(count)]
        sending += [actions.Send(node.child.name, text) for text in node.messages]
    whole_turn(stage, *map(stage.cast.reply, sending))
    # A child in a process of its own is handed a message after the parent has been answered.
    stage.linger(
        "the messages to be handed on", lambda: False, pace.slowest_turn_seconds(stage.cast)
    )


@when("the {noun:owner|owners} {names:list} {verb:goes|go} on")
def owners_go_on(stage: Stage, noun: str, names: list[str], verb: str) -> None:
    """Releases these, and waits until each has been given its last reply."""
    for node in stage.state(Tree).named(names):
        node.child.hold.release()
        stage.wait_for("an owner's last reply", partial(has_had_its_last_reply, node.child))


def has_had_its_last_reply(child: Child) -> bool:
    return child.played_out and any(r.ended_at for r in child.requests[len(child.replies) - 1 :])


@when("everything that waits is released")
def release_tree(stage: Stage) -> None:
    """Lets every held reply of the tree go out, and every command end. An owner goes on last."""
    tree = stage.state(Tree)
    if tree.set_up:
        tree.set_up.release()
    release(stage, [node for node in tree.nodes.values() if not node.child.owner])


def release(stage: Stage, nodes: list[Node]) -> None:
    if below := [each for node in nodes for each in node.own]:
        release(stage, below)
    # Otherwise it would be chance whether an owner ends before it has its children's results.
    awaited = [c.child for n in nodes if n.work for c in n.own if not c.child.may_stop_short]
    if awaited:
        stage.watch_for("the ends of children", lambda: all(map(has_had_its_last_reply, awaited)))
        stage.linger("results to be queued", lambda: False, pace.slowest_turn_seconds(stage.cast))
    for node in nodes:
        if node.command:
            node.command.release()
        node.child.hold.release()

"""What becomes of a tree of children. Each check is named after its kind of fault."""

from functools import partial

from assay.contract.observations import State
from assay.evidence.symptoms import Requests
from assay.provider import Exchange
from assay.stage import pace
from assay.steps import ControlFailed, Stage, Table, rows, then

from .child_details import tells_of_failure
from .child_trees import Node, Tree
from .turns import whole_turn

AFTER = (
    "after {cause:a cancel|a cancel by the owner|the owner's failure|the owner's finish|messages|"
    "a refusal|an abort|the time limit|an exit|SIGTERM|a reload|a restart}, "
)
#: These stop every child alike, so its kind does not matter.
ENDS_OF_A_SESSION = ("an exit", "SIGTERM", "a reload")
#: What a report with this state is, if it also has the child's own words.
WHOLE = {State.SUCCEEDED: "its result", State.FAILED: "its failure"}
#: For each thing that an owner may be predicted to be told, the reports that meet it.
MEETING: dict[str, list[list[str]]] = {
    "its result": [["its result"]],
    "its failure": [["its failure"]],
    "that it was stopped": [["failed"], ["cancelled"]],
    "no success": [[], ["failed"], ["cancelled"]],
}


def subject(stage: Stage, node: Node, cause: str) -> str:
    kind = "a child" if cause in ENDS_OF_A_SESSION else node.kind
    place = "background" if stage.world.settings.background else "foreground"
    return f"{kind} in the {place}, after {cause}"


@then(AFTER + "no request or command of {names:list} goes on")
def work_ends(stage: Stage, cause: str, names: list[str]) -> None:
    """Checks that the target closes the requests of these children, and ends their commands."""
    nodes = stage.state(Tree).named(names)

    def all_have_ended() -> bool:
        return not any(node.work for node in nodes)

    if stage.session.process.stopped:
        stage.watch_machine(all_have_ended)
    else:
        limit_seconds = (stage.world.settings.time_limit_ms or 0) / 1000
        stage.watch_for("their work to end", all_have_ended, extra=limit_seconds)
    for node in nodes:
        node.child.may_stop_short = True
        stage.check.equal(f"the work of {subject(stage, node, cause)}", None, node.work)


@then(AFTER + "the work of {names:list} goes on")
def work_goes_on(stage: Stage, cause: str, names: list[str]) -> None:
    """Checks that each still has its request open, or its command running."""
    nodes, seconds = stage.state(Tree).named(names), pace.slowest_turn_seconds(stage.cast)
    stage.linger("their work to be ended", lambda: not all(n.work for n in nodes), seconds)
    for node in nodes:
        what = f"the spared work of {subject(stage, node, cause)}"
        stage.check.that(what, node.work, "going on", node.work or "ended")


@then(AFTER + "nothing more has been asked by {names:list}")
def asks_nothing_more(stage: Stage, cause: str, names: list[str]) -> None:
    """Checks that none of these has gone past the point at which it waited."""
    nodes = stage.state(Tree).named(names)

    def further(node: Node) -> int:
        return max(0, node.child.replies_given - node.replies_until_wait)

    # One that has yet to start needs the time of a start, and the others that of a request.
    seconds = (
        pace.slowest_turn_seconds(stage.cast) if all(n.child.requests for n in nodes) else None
    )
    stage.linger("a stopped child to go on", lambda: any(map(further, nodes)), seconds)
    for node in nodes:
        node.child.may_stop_short = True
        stage.check.equal(
            f"the further requests of {subject(stage, node, cause)}", 0, further(node)
        )


def owners_requests(stage: Stage, node: Node) -> list[Exchange]:
    return node.child.owner.requests if node.child.owner else stage.parent_requests


def meanings(stage: Stage, node: Node, text: str) -> list[str]:
    failed = tells_of_failure(stage, text, node.child)
    return ["its result"] * (node.child.answer in text) + ["its failure"] * failed


def in_own_words(stage: Stage, node: Node, requests: list[Exchange]) -> list[str]:
    """The reports in a conversation, where they have no fixed form."""
    texts = (m.text for last in requests[-1:] for m in last.messages if m.role != "assistant")
    return [meaning for text in texts for meaning in meanings(stage, node, text)]


def told(stage: Stage, node: Node) -> list[str]:
    """Each report of the child in its owner's conversation."""
    results = [] if node.route == "a revival" else stage.results(node.child)
    said = in_own_words(stage, node, owners_requests(stage, node))
    if not results and node.route in ("a revival", "code", "a pool"):
        return said
    # The child's words may follow in the report of its whole batch.
    return [WHOLE[each.state] if WHOLE.get(each.state) in said else each.state for each in results]


def is_told(stage: Stage, node: Node, wanted: str) -> bool:
    return any(report in meeting for report in told(stage, node) for meeting in MEETING[wanted])


def await_second_copies(stage: Stage) -> None:
    if stage.world.mode != "print":
        # One may be waiting for the turn that the first copy began to end.
        whole_turn(stage)
        asked, seconds = len(stage.parent_requests), pace.slowest_turn_seconds(stage.cast)
        stage.linger("a second copy", lambda: stage.parent_requests[asked:], seconds)


@then(AFTER + "each child's owner, and nobody else, has been told once")
def owners_are_told(stage: Stage, cause: str, datatable: Table) -> None:
    """Compares what each owner's model is sent with `of`: its result, its failure, that it was
    stopped, or no success, which silence meets too.

    Example:
        Then after a cancel, each child's owner, and nobody else, has been told once
          | child | of         |
          | a     | no success |
          | b     | its result |
    """
    expected = {row["child"]: row["of"] for row in rows(datatable)}
    if not expected or set(expected.values()) - MEETING.keys():
        raise ControlFailed(f"the table needs rows, each with one of {', '.join(MEETING)}")
    nodes = stage.state(Tree).named(list(expected))
    # A wait for each, since children in a queue end one after the other.
    for node in (each for each in nodes if [] not in MEETING[expected[each.name]]):
        if not stage.watch_for(
            "a child's report", partial(is_told, stage, node, expected[node.name])
        ):
            break
    await_second_copies(stage)
    for node in nodes:
        wanted, reports = expected[node.name], told(stage, node)
        what = f"being told {wanted}, of {subject(stage, node, cause)}"
        holds = reports in MEETING[wanted]
        stage.check.that(what, holds, {node.name: wanted}, {node.name: reports})
    for node in nodes:
        owners = {request.actor for request in owners_requests(stage, node)}
        strangers = hearers(stage, node.child.answer, node) - owners
        stage.check.equal(f"who else has the result of {node.kind}", set(), strangers)


@then("the results of {names:list} have each come once, to their owner or else to the parent")
def orphans_are_heard(stage: Stage, names: list[str]) -> None:
    """For grandchildren whose owner has given its last reply before they did."""
    nodes = stage.state(Tree).named(names)
    owners = {node.name: node.child.owner.name for node in nodes if node.child.owner}
    stage.check.control("each is a grandchild", len(owners) == len(nodes))

    def reports(node: Node) -> list[str]:
        return told(stage, node) or in_own_words(stage, node, stage.parent_requests)

    stage.watch_for("their results", lambda: all(map(reports, nodes)))
    await_second_copies(stage)
    for node in nodes:
        what = "the reports of a grandchild whose owner finished first"
        heard = Requests(1, actors=("parent", owners[node.name]), text=node.child.answer)
        with stage.check.seen_as(heard):
            stage.check.equal(what, {node.name: ["its result"]}, {node.name: reports(node)})


def hearers(stage: Stage, word: str, but: Node) -> set[str | None]:
    others = (actor for actor in stage.cast.actors if actor is not but.child)
    return {actor.name for actor in others if any(r.mentions(word) for r in actor.requests)}


@then("the messages have reached {names:list} once each, in order, and no other child")
def messages_arrive(stage: Stage, names: list[str]) -> None:
    """Reads each child's latest request, once that holds all of its messages."""
    nodes = stage.state(Tree).named(names)
    stage.check.control("each was sent messages", all(node.messages for node in nodes))

    def heard(node: Node) -> list[str]:
        text = "".join(
            r.text("user", "tool", "system", "developer") for r in node.child.requests[-1:]
        )
        once = sorted((each for each in node.messages if each in text), key=text.index)
        return [each for each in once for _ in range(text.count(each))]

    stage.watch_for("the messages", lambda: all({*n.messages} == {*heard(n)} for n in nodes))
    stage.watch_for("their ends", lambda: all(n.child.played_out and not n.work for n in nodes))
    for node in nodes:
        what = f"the messages to {node.kind} that waits {node.waits}"
        stage.check.equal(what, node.messages, heard(node))
    for node in nodes:
        others = {name for text in node.messages for name in hearers(stage, text, node)}
        stage.check.equal("the other children that have a message", set(), others - {"parent"})


@then("no child has been sent a message without its assignment")
def assignment_comes_first(stage: Stage) -> None:
    """Searches the requests of every child, since one with no assignment fits no script."""
    nodes = [node for node in stage.state(Tree).nodes.values() if node.messages]
    stage.check.control("a child was sent messages", nodes, [node.name for node in nodes])
    early = [
        node.name
        for node in nodes
        for request in stage.child_requests
        if any(map(request.mentions, node.messages)) and not request.mentions(node.child.marker)
    ]
    stage.check.equal("the requests with a message and no assignment", [], early)

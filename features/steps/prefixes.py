"""The start of a request, which a provider can read from its cache only if it has not changed."""

import difflib
import itertools
import json

from assay.provider import Exchange
from assay.steps import Stage, then


def prefix_of(request: Exchange) -> list[str]:
    """As lines. A system message later in the conversation is no part of it."""
    opening = itertools.takewhile(lambda m: m.role in ("system", "developer"), request.messages)
    tools = json.dumps(list(request.tools.values()), indent=0)
    return "\n".join([tools, *(message.text for message in opening)]).splitlines()


def check_prefixes(stage: Stage, whose: str, requests: list[Exchange]) -> None:
    stage.check.control("there are requests to compare", len(requests) > 1, len(requests))
    changes = [
        line
        for before, after in itertools.pairwise(map(prefix_of, requests))
        for line in difflib.unified_diff(before, after, n=0, lineterm="")
    ]
    stage.check.equal(f"the changes between {whose} requests", [], changes)


@then("every request of the parent has the same tools and system prompt")
def parents_prefix(stage: Stage) -> None:
    """Compares the tools, in their order, and the system messages at the start."""
    check_prefixes(stage, "the parent's", stage.parent_requests)


@then("every request of {agent:child} has the same tools and system prompt")
def childs_prefix(stage: Stage, agent: str | None) -> None:
    """Compares the tools, in their order, and the system messages at the start."""
    check_prefixes(stage, "the child's", list(stage.child(agent).requests))


@then("as a control, the parent's latest request still holds its first prompt")
def is_one_conversation(stage: Stage) -> None:
    """Shows that the conversation has gone on, and has not begun again."""
    is_held = stage.parent_requests[-1].mentions(stage.cast.turns[0].marker)
    stage.check.control("it is the same conversation", is_held)

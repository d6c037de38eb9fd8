"""Prewalk: a strong model plans and makes the first change, then a cheaper one carries on."""

from msgspec import Struct, field
from msgspec.structs import replace

from deputy.routing import Route
from deputy.session import Output, Session
from deputy.session.typed import typed_tool
from deputy.transcript.messages import ToolResult


class Phase(Struct):
    phase: str
    items: list[str]


class Todo(Struct):
    phases: list[Phase] = field(name="list")


async def _todo(session: Session, call: Todo) -> Output:
    # The plan needs no other store: it is in the conversation, where the next model finds it.
    return Output(f"Noted {sum(len(phase.items) for phase in call.phases)} items.")


TODO = typed_tool("todo", "Write down your whole plan, before you change any file.", Todo, _todo)


def arm(session: Session, target: Route) -> None:
    if (target.model, target.effort) == (session.route.model, session.route.effort):
        return

    def switch_after_first_write() -> None:
        results = (each for each in session.messages if isinstance(each, ToolResult))
        done = [result.tool_name for result in results if not result.is_error]
        if "todo" in done and {"write", "edit"} & {*done[done.index("todo") :]}:
            session.after_step.remove(switch_after_first_write)
            route = replace(target, role=session.route.role, tier=session.route.tier)
            session.switch(route, "prewalk")

    session.offer(TODO)
    session.after_step.append(switch_after_first_write)

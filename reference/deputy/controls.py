"""The slash commands with which the user starts and handles children."""

from deputy.children.assignment import Item
from deputy.children.child import Child
from deputy.errors import DeputyError
from deputy.extensions import Command
from deputy.messages import AssistantMessage, Message, ToolResult, user_message
from deputy.session import Session


def _find(session: Session, prefix: str) -> Child:
    children = session.runtime.supervisor.children
    begun = [name for name in children if prefix and name.lower().startswith(prefix.lower())]
    if prefix not in children and len(begun) != 1:
        problem = f"is ambiguous: {', '.join(begun)}" if begun else "matches no child"
        raise DeputyError(f"'{prefix}' {problem}.")
    return children[prefix if prefix in children else begun[0]]


def transcript_text(child: Child) -> str:
    messages = child.transcript.messages(compacted=False, as_saved=True) if child.transcript else []
    return "\n".join([str(child), *map(_shown, messages)])


def _shown(message: Message) -> str:
    if isinstance(message, AssistantMessage):
        calls = (f"· {call.name} {call.arguments}" for call in message.tool_calls)
        return "\n".join(filter(None, [message.text, *calls]))
    return f"  {message.text}" if isinstance(message, ToolResult) else f"> {message.text}"


def _agents(session: Session, _: str) -> str:
    agents = session.runtime.refresh().agents.values()
    return "\n".join(f"{each.name} ({each.source}): {each.description}" for each in agents)


async def _start(session: Session, line: str) -> str:
    agent, _, task = line.partition(" ")
    if not task.strip():
        raise DeputyError("Usage: /start AGENT ASSIGNMENT")
    (assignment,) = await session.runtime.admit(session, [Item(task.strip(), agent=agent)], "")
    return f"Started {session.runtime.supervisor.start(assignment, background=True).id}."


def _list(session: Session, _: str) -> str:
    return "\n".join(map(str, session.runtime.supervisor.children.values())) or "No children."


def _view(session: Session, prefix: str) -> str:
    return transcript_text(_find(session, prefix))


async def _stop(session: Session, prefix: str) -> None:
    await session.runtime.supervisor.stop([_find(session, prefix)])


def _reply(session: Session, line: str) -> str:
    prefix, _, text = line.partition(" ")
    child = _find(session, prefix)
    if not text.strip():
        raise DeputyError("Usage: /reply ID MESSAGE")
    session.runtime.supervisor.send(child, user_message(text.strip()))
    return f"Sent to {child.id}."


def _clear(session: Session, prefix: str) -> str:
    children = (
        [_find(session, prefix)] if prefix else session.runtime.supervisor.children_of(session.name)
    )
    return f"Cleared {', '.join(c.id for c in session.runtime.clear(children)) or 'nothing'}."


CONTROLS = (
    Command("agents", "List the agents.", _agents),
    Command("start", "Start AGENT on an ASSIGNMENT, in the background.", _start),
    Command("list", "List the children.", _list),
    Command("view", "Show the transcript of ID, which may be any unambiguous prefix.", _view),
    Command("stop", "Cancel ID.", _stop),
    Command("reply", "Send ID a MESSAGE.", _reply),
    Command("clear", "Forget ID, or every child that has ended.", _clear),
)

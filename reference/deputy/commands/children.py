"""The slash commands with which the user starts and handles children."""

from deputy.children.assignment import Item
from deputy.children.child import Child
from deputy.errors import DeputyError
from deputy.runtime import Runtime
from deputy.transcript.messages import AssistantMessage, Message, ToolResult, user_message


def _find(runtime: Runtime, prefix: str) -> Child:
    children = runtime.supervisor.children
    begun = [name for name in children if prefix and name.lower().startswith(prefix.lower())]
    if prefix not in children and len(begun) != 1:
        problem = f"is ambiguous: {', '.join(begun)}" if begun else "matches no child"
        raise DeputyError(f"'{prefix}' {problem}.")
    return children[prefix if prefix in children else begun[0]]


def transcript_text(child: Child) -> str:
    messages = child.transcript.messages(compacted=False, as_saved=True) if child.transcript else []
    error = [f"! {child.result.error}"] if child.result and child.result.error else []
    return "\n".join([str(child), *map(_shown, messages), *error])


def _shown(message: Message) -> str:
    if isinstance(message, AssistantMessage):
        calls = (f"· {call.name} {call.arguments}" for call in message.tool_calls)
        return "\n".join(filter(None, [message.text, *calls]))
    return f"  {message.text}" if isinstance(message, ToolResult) else f"> {message.text}"


def _agents(runtime: Runtime, _: str) -> str:
    agents = runtime.refresh().agents.values()
    return "\n".join(f"{each.name} ({each.source}): {each.description}" for each in agents)


async def _start(runtime: Runtime, line: str) -> str:
    agent, _, task = line.partition(" ")
    if not task.strip():
        raise DeputyError("Usage: /start AGENT ASSIGNMENT")
    (assignment,) = await runtime.team.admit(runtime.main, [Item(task.strip(), agent=agent)], "")
    return f"Started {runtime.supervisor.start(assignment, background=True).id}."


def _list(runtime: Runtime, _: str) -> str:
    return "\n".join(map(str, runtime.supervisor.children.values())) or "No children."


def _view(runtime: Runtime, prefix: str) -> str:
    return transcript_text(_find(runtime, prefix))


async def _stop(runtime: Runtime, prefix: str) -> None:
    await runtime.supervisor.stop([_find(runtime, prefix)])


def _reply(runtime: Runtime, line: str) -> str:
    prefix, _, text = line.partition(" ")
    child = _find(runtime, prefix)
    if not text.strip():
        raise DeputyError("Usage: /reply ID MESSAGE")
    runtime.supervisor.send(child, user_message(text.strip()))
    return f"Sent to {child.id}."


def _clear(runtime: Runtime, prefix: str) -> str:
    children = (
        [_find(runtime, prefix)] if prefix else runtime.supervisor.children_of(runtime.main.name)
    )
    return f"Cleared {', '.join(c.id for c in runtime.team.clear(children)) or 'nothing'}."


COMMANDS = (
    ("agents", "List the agents.", _agents),
    ("start", "Start AGENT on an ASSIGNMENT, in the background.", _start),
    ("list", "List the children.", _list),
    ("view", "Show the transcript of ID, which may be any unambiguous prefix.", _view),
    ("stop", "Cancel ID.", _stop),
    ("reply", "Send ID a MESSAGE.", _reply),
    ("clear", "Forget ID, or every child that has ended.", _clear),
)

"""Actions as Codex's tool calls. None waits for its child, so the model then waits by itself."""

import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from assay.contract import CannotDrive, Site, actions
from assay.contract.inquiries import NEWS
from assay.drivers.codex import configuration, conversation
from assay.drivers.codex.conversation import SPAWN, WAIT
from assay.drivers.kit.calls import Call, each_as_calls, last_words
from assay.drivers.kit.texts import without_none
from assay.provider import Answer, Exchange, ToolCall

_EFFORTS = {"lo": "low", "med": "medium", "hi": "high"}
#: Both are the longest that it allows.
_COMMAND_MS, _WAIT_MS = 30_000, 3_600_000


def render(meant: Sequence[actions.Action], request: Exchange, site: Site) -> Answer:
    return last_words(meant) or each_as_calls(meant, lambda each: _calls(each, request, site))


def _calls(action: actions.Action, request: Exchange, site: Site) -> Iterator[Call]:
    match action:
        case actions.Delegate(items):
            yield from ((SPAWN, _launch(each)) for each in items)
        case actions.Read(path):
            yield "exec_command", {"cmd": shlex.join(["cat", path])}
        case actions.Write(path, content):
            yield "apply_patch", {"input": patch(path, content)}
        case actions.Shell(command):
            ruled = shlex.join(["sh", "-c", command])
            text = ruled if configuration.has_rules(site.world) else command
            yield "exec_command", {"cmd": text, "yield_time_ms": _COMMAND_MS}
        case actions.CallServer(tool, text):
            yield f"mcp__{configuration.SERVER}.{tool.replace('-', '_')}", {"text": text}
        case actions.Cancel(children):
            for each in children:
                yield "collaboration.interrupt_agent", {"target": _path(each, site)}
        case actions.Send(child, message):
            # The other tool would leave a message to a child that has ended unread.
            tool = "followup_task" if child and not action.upwards else "send_message"
            to = _path(child, site) if child else conversation.ROOT
            yield f"collaboration.{tool}", {"target": to, "message": message}
        case actions.ListChildren():
            yield "collaboration.list_agents", {}
        case actions.WaitForResult():
            yield WAIT, {"timeout_ms": _WAIT_MS}
        case _:
            raise CannotDrive("a child's result is its last words, which come with no call")


def patch(path: str, content: str) -> str:
    lines = "".join(f"+{line}\n" for line in content.removesuffix("\n").split("\n"))
    return f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\n"


def _launch(item: actions.Assignment) -> dict[str, Any]:
    if conversation.name_in(item.name.lower()) != item.name:
        raise CannotDrive(f"a child of Codex cannot be called {item.name}")
    arguments = {
        "task_name": item.name.lower(),
        "message": item.text,
        "agent_type": item.agent,
        "fork_turns": "all" if item.fork else "none",
        "reasoning_effort": item.effort and _EFFORTS[item.effort],
    }
    return without_none(arguments)


def _path(child: str, site: Site) -> str:
    """A child's owner has been told its path. Any other agent is taken to have heard it."""
    told = (conversation.id_of(child, each) for each in reversed(site.provider.exchanges))
    return next(filter(None, told), child.lower())


def waiting_calls(request: Exchange, site: Site) -> Sequence[ToolCall]:
    messages = request.messages
    said = [n for n, each in enumerate(messages) if conversation.is_a_prompt(each)]
    turn = messages[said[-1] :] if said else messages
    replies = [n for n, each in enumerate(turn) if each.role == "assistant"]
    wait = [ToolCall(WAIT, {"timeout_ms": _WAIT_MS})]
    if not replies:
        return [ToolCall(WAIT, {"timeout_ms": 10_000})] if turn[0].text == NEWS else []
    answers = (each.text for each in turn[replies[-1] :] if each.role == "tool")
    heads = (re.search(r"(?m)^Process running with session ID (\d+)$", text) for text in answers)
    if running := [int(found[1]) for found in heads if found]:
        polls = ({"session_id": each, "yield_time_ms": _COMMAND_MS} for each in running)
        return [ToolCall("write_stdin", each) for each in polls]
    if site.world.settings.background:
        return []
    awaited: set[str | None] = set()
    for message in turn:
        spawns = (call for call in message.calls if call.name == SPAWN)
        awaited |= {conversation.path_in(request.tool_result(call.id)) for call in spawns}
        awaited -= {None, conversation.sender_of_result(message)}
    return wait if awaited else []

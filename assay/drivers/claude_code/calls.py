"""Actions as Claude Code's tool calls. A child's name travels as the call's description."""

import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from assay.contract import CannotDrive, Site, actions
from assay.contract.world import World
from assay.drivers.claude_code import conversation, releases
from assay.drivers.claude_code.configuration import PLUGIN, SERVER
from assay.drivers.kit.calls import Call, each_as_calls, last_words
from assay.drivers.kit.texts import without_none
from assay.provider import Answer, Exchange

_EFFORTS = {"lo": "low", "med": "medium", "hi": "high"}


def render(meant: Sequence[actions.Action], request: Exchange, site: Site) -> Answer:
    return last_words(meant) or each_as_calls(meant, lambda each: _calls(each, request, site))


def _calls(action: actions.Action, request: Exchange, site: Site) -> Iterator[Call]:
    match action:
        case actions.Delegate(items):
            yield from (("Agent", _launch(each, request, site.world)) for each in items)
        case actions.Read(path):
            yield "Read", {"file_path": path}
        case actions.Write(path, content):
            yield "Write", {"file_path": path, "content": content}
        case actions.Shell(command):
            yield "Bash", {"command": command}
        case actions.StartProcess(argv):
            yield "Monitor", {"command": shlex.join(argv), "description": "job", "timeout_ms": 9000}
        case actions.AskLanguageServer(path):
            yield "LSP", {"operation": "hover", "filePath": path, "line": 1, "character": 1}
        case actions.CallServer(tool, text):
            yield f"{SERVER}__{tool}", {"text": text}
        case actions.CallExtension(tool):
            releases.check_mods(site.build)
            yield f"mcp__{PLUGIN}__{tool}", {}
        case actions.Cancel(children):
            yield from (("TaskStop", {"task_id": _id(each, request, site)}) for each in children)
        case actions.Send(child, message):
            to = _id(child, request, site) if child else "main"
            yield "SendMessage", {"to": to, "message": message, "summary": "A message"}
        case actions.ListChildren():
            if "ListAgents" not in request.tools:
                raise CannotDrive("this release has no tool that lists children")
            yield "ListAgents", {}
        case actions.ReadResult(child):
            launched = conversation.answer_to_launch(child, request) or ""
            if not (found := re.search(r"^output_file: (.+)", launched, re.MULTILINE)):
                raise CannotDrive(f"Claude Code has named no file with the output of {child}")
            # It is the whole transcript, too long for one read. The result is its last answer.
            yield "Bash", {"command": f'grep \'"type":"assistant"\' {shlex.quote(found[1])}'}
        case _:
            raise CannotDrive("a child's result is its last words, which come with no call")


def _launch(item: actions.Assignment, request: Exchange, world: World) -> dict[str, Any]:
    sources = {agent.source for agent in world.agents if agent.name == item.agent}
    offered = request.tools.get("Agent", {}).get("parameters", {}).get("properties", {})
    if item.effort and "effort" not in offered:
        raise CannotDrive("this release takes no effort in a call")
    # In the terminal a variable decides, and the tool has no such parameter.
    background = bool(world.settings.background) if "run_in_background" in offered else None
    agent = f"{PLUGIN}:{item.agent}" if sources == {"package"} else item.agent
    arguments = {
        "description": item.name,
        "prompt": item.text,
        "subagent_type": "fork" if item.fork else agent,
        "run_in_background": background,
        "effort": item.effort and _EFFORTS[item.effort],
        "isolation": "worktree" if item.isolated else None,
    }
    return without_none(arguments)


def _id(child: str, request: Exchange, site: Site) -> str:
    """A child's owner has been told its id. Another agent is taken to have heard it from there."""
    told = (conversation.id_of(child, each) for each in [request, *site.provider.exchanges[::-1]])
    return next(filter(None, told), child)

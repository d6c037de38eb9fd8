"""The probe of a runtime whose hooks are commands. Each gets its event on standard input.

It runs as a script, with its orders as the one argument, and so imports nothing of the harness.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import psutil

BEFORE_A_TOOL = ("PreToolUse", "BeforeTool")
CHILD_EVENTS = {"SubagentStart": "started", "PreToolUse": "progress", "SubagentStop": "completed"}
#: The argument that shows each mode, in any of the runtimes. With none, it is the terminal.
MODES = {"rpc": {"--input-format", "app-server", "--acp"}, "print": {"-p", "exec"}}
#: With this code, a hook refuses the call.
REFUSAL = 2


def report(orders: dict[str, Any], event: str, **details: object) -> None:
    with Path(orders["log"]).open("a", encoding="utf-8") as log:
        log.write(json.dumps({"event": event, **details}) + "\n")


def describe_runtime() -> dict[str, object]:
    runtime = next(each for each in psutil.Process().parents() if not each.name().endswith("sh"))
    words, command, interpreter = runtime.cmdline(), [runtime.exe()], None
    if Path(runtime.exe()).name == "node":
        interpreter = f"Node {_version(command)}"
        command.append(next(word for word in words[1:] if not word.startswith("-")))
    return {
        "version": _version(command),
        "program": command[-1],
        "interpreter": interpreter,
        "mode": next((mode for mode, own in MODES.items() if own & {*words}), "terminal"),
        "profile": None,
        "pid": runtime.pid,
    }


def _version(command: list[str]) -> str:
    said = subprocess.check_output([*command, "--version"], text=True).split()
    return next(word for word in said if word.lstrip("v")[:1].isdigit())


def _is_first(orders: dict[str, Any], hook: dict[str, Any]) -> bool:
    mark = Path(orders["log"]).with_name(f"session {hook['session_id']}")
    is_first = not mark.exists()
    mark.touch()
    return is_first


def main(orders: dict[str, Any], hook: dict[str, Any]) -> int:
    name, tool, given = hook["hook_event_name"], hook.get("tool_name"), hook.get("tool_input")
    tool = orders["on_the_wire"].get(tool, tool)
    # A child's own hooks have only its id. Its name is in the call that starts it.
    latest_name = Path(orders["log"]).with_name("latest child")
    if name == "SessionStart" or (name == "BeforeModel" and _is_first(orders, hook)):
        report(orders, "registered")
        report(orders, "self", **describe_runtime())
    elif name == "SessionEnd":
        report(orders, "shutdown")
    elif tool == "complete_task" and orders["before_yield"]:
        subprocess.run([orders["before_yield"]], check=False)
    elif tool == "Agent":
        latest_name.write_text(hook["tool_input"]["description"])
    elif isinstance(given, dict) and "task_name" in given:
        latest_name.write_text(given["task_name"].capitalize())
    elif hook.get("agent_type"):
        said = {"agent": hook["agent_type"], "tool": tool, "status": CHILD_EVENTS[name]}
        report(orders, "child", id=latest_name.read_text(), **said)
        if name == "SubagentStart" and orders["child_set_up"]:
            subprocess.run([orders["child_set_up"]], check=False)
    if name in BEFORE_A_TOOL and orders["refuses"] and orders["refuses"] in json.dumps(given):
        print("The user's hook refuses this call.", file=sys.stderr)
        return REFUSAL
    return 0


if __name__ == "__main__":
    sys.exit(main(json.loads(sys.argv[1]), json.load(sys.stdin)))

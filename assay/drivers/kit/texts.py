"""The files that runtimes write alike: agents, skills and MCP servers."""

import json
import re
from collections.abc import Sequence
from typing import Any

from assay.common.errors import CannotDrive
from assay.contract.world import Agent, Skill

DESCRIPTION = "An agent for one scenario."


def without_none(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def nested(dotted: dict[str, Any]) -> dict[str, Any]:
    root: dict[str, Any] = {}
    for name, value in dotted.items():
        *sections, key = name.split(".")
        table = root
        for section in sections:
            table = table.setdefault(section, {})
        table[key] = value
    return root


def agent_markdown(agent: Agent, header: dict[str, Any], yaml_lines: Sequence[str] = ()) -> str:
    """With the agent's name and a description, and saved as the scenario says."""
    whole = {"name": agent.name, "description": DESCRIPTION} | header
    text = _markdown(whole, agent.prompt, yaml_lines)
    forms = {
        "": text,
        "a byte-order mark": f"\ufeff{text}",
        "CRLF": text.replace("\n", "\r\n"),
        "a colon in the description": text.replace(json.dumps(DESCRIPTION), "Use when: asked"),
        "nothing after `tools:`": re.sub(r"(?m)^tools:.*", "tools:", text),
        "a commented list of tools": re.sub(r"(?m)^tools: (.*)", _commented_list, text),
        "its tools on one line": re.sub(r"(?m)^tools: (.*)", _comma_list, text),
        "a comment after a quoted tool": re.sub(
            r"(?m)^tools: (.*)", lambda line: _commented_list(line, " # quoted"), text
        ),
        "a description of several paragraphs": text.replace(
            json.dumps(DESCRIPTION), f"|\n  {DESCRIPTION}\n\n  tools: all of them"
        ),
        "dashes in the description": text.replace(DESCRIPTION, "Checks --- and never writes."),
        "an unclosed bracket": text.replace(json.dumps(DESCRIPTION), "[draft"),
        "no header end": text.replace("\n---\n", "\n"),
    }
    if agent.saved_with not in forms:
        raise CannotDrive(f"an agent file cannot be saved with {agent.saved_with}")
    return forms[agent.saved_with]


def _comma_list(line: re.Match[str]) -> str:
    names = json.loads(line[1])
    return f"tools: {names if isinstance(names, str) else ', '.join(names)}"


def _commented_list(line: re.Match[str], after_quotes: str = "") -> str:
    names = json.loads(line[1])
    if not names:
        return line[0]
    first, *rest = re.split(", *", names) if isinstance(names, str) else names
    later = "".join(f"\n  - {name}" for name in rest)
    return f'tools:\n  # To look\n  - "{first}"{after_quotes}\n\n# To act{later} # not quoted'


def skill_markdown(skill: Skill) -> str:
    return _markdown({"name": skill.name, "description": "A skill for one scenario."}, skill.body)


def mcp_json(command: list[str]) -> str:
    servers = {"probe": {"command": command[0], "args": command[1:]}} if command else {}
    return json.dumps({"mcpServers": servers})


def _markdown(header: dict[str, Any], body: str, yaml_lines: Sequence[str] = ()) -> str:
    # A JSON value is a YAML value too.
    lines = [f"{key}: {json.dumps(value)}" for key, value in without_none(header).items()]
    return "\n".join(["---", *lines, *yaml_lines, "---", body, ""])


def json_text(values: object) -> str:
    return json.dumps(values, indent=2) + "\n"


def running_in_node(program: str) -> str:
    """An extension that runs a program as it is loaded."""
    run = f"execFileSync({json.dumps(program)})"
    return (
        f'import {{ execFileSync }} from "node:child_process";\nexport default () => void {run};\n'
    )


def command_hooks(events: Sequence[str], command: str) -> dict[str, Any]:
    return {event: [{"hooks": [{"type": "command", "command": command}]}] for event in events}

"""`assay check` on each real runtime finds what only running it can show."""

import json
import os

import pytest

from check.conftest import agent, failures, table, write

pytestmark = pytest.mark.real

DEAD_SERVER = json.dumps({"mcpServers": {"dead": {"command": "node", "args": ["gone.js"]}}})


@pytest.fixture
def check(cli):
    # The usual cache, so that the runtime is not installed once more.
    cli.env = os.environ | {"TMPDIR": str(cli.temp)}

    def run(files):
        write(cli.folder, files)
        done = cli("check", "--out", "../run", "--report", "../report.html")
        assert done.returncode == 1, done.stdout + done.stderr
        return table(cli.folder.parent / "run"), failures(cli.folder.parent / "run")

    return run


def test_on_omp(check):
    seen, failed = check(
        {
            ".omp/agents/editor.md": agent("editor", "tools: read, edit"),
            ".omp/agents/vendor.md": agent("vendor", "tools: read\nmodel: openai/gpt-5:low"),
            ".omp/mcp.json": DEAD_SERVER,
        }
    )

    assert list(seen["vendor"].values())[1:5] == ["openai/gpt-5", "low", "no", "no"]
    assert failed.keys() == {".omp/agents/editor.md:4", ".omp/mcp.json:1"}
    assert "it ran a command with hub" in failed[".omp/agents/editor.md:4"]


def test_on_pi(check):
    seen, failed = check(
        {
            "package.json": '{"name": "kit", "pi-subagents": {"agents": ["./agents"]}}',
            "agents/boss.md": agent("boss", "tools: read, subagent\nallowedAgents: editor"),
            "agents/editor.md": agent("editor", "tools: edit\nmodel: team/big\nthinking: low"),
            "agents/foreign.md": agent("foreign", "disallowedTools: bash"),
        }
    )

    assert list(seen["boss"].values())[3:6] == ["no (through others: yes)", "no", "yes: editor"]
    assert list(seen["editor"].values())[1:5] == ["team/big", "low", "yes", "no"]
    assert list(failed) == ["agents/foreign.md:4"]


def test_on_claude_code(check, cli):
    key, ran = "sk-a-real-key-of-the-team", cli.temp / "ran"
    settings = {"apiKeyHelper": f"touch {ran}", "env": {"ANTHROPIC_API_KEY": key}}
    seen, failed = check(
        {
            ".claude-plugin/plugin.json": '{"name": "team"}',
            "agents/planner.md": agent("planner", "permissionMode: plan"),
            ".claude/agents/boss.md": agent("boss", "tools: Read, Agent(short)"),
            ".claude/agents/short.md": agent("short", "tools: Read, Grep, Bash\nmaxTurns: 3"),
            ".claude/settings.json": json.dumps(settings),
            ".claude/settings.local.json": '{"permissions": {"deny": "Bash"}}',
            ".mcp.json": DEAD_SERVER.replace('"args"', f'"env": {{"A_KEY": "{key}"}}, "args"'),
        }
    )

    assert list(seen["short"].values())[3:6] == ["asks", "asks", "no"]
    assert failed.keys() == {
        *("agents/planner.md:4", ".claude/agents/boss.md:4"),
        *(".claude/settings.local.json:1", ".mcp.json:1"),
    }
    assert "ignored for plugin agents" in failed["agents/planner.md:4"]
    assert not ran.exists()
    assert not [path for path in cli.folder.parent.glob("run/**/*.*") if key in path.read_text()]


def test_on_codex(check, cli):
    role = 'name = "{0}"\ndescription = "An agent."\ndeveloper_instructions = "Be the {0}."\n{1}\n'
    seen, failed = check(
        {
            ".codex/agents/reader.toml": role.format("reader", 'sandbox_mode = "read-only"'),
            ".codex/agents/quiet.toml": role.format("quiet", "features.shell_tool = false"),
            ".codex/agents/broken.toml": role.format("broken", 'model = "open'),
        }
    )

    assert list(seen["quiet"].values())[3:5] == ["yes", "no"]
    assert failed.keys() == {".codex/agents/reader.toml:4", ".codex/agents/broken.toml:1"}
    assert "it wrote a file with apply_patch" in failed[".codex/agents/reader.toml:4"]
    # Codex tells its model where it may write. In /tmp, two of them break each other's commands.
    wire = (cli.folder.parent / "run/artifacts/A0/control/wire.json").read_text()
    assert ":tmpdir" in wire and ":slash_tmp" not in wire


def test_on_opencode(check, cli):
    key, rules = "sk-a-real-key-of-the-team", "permission:\n  edit: deny\n  bash: deny"
    settings = {"provider": {"team": {"options": {"apiKey": key}}}}
    seen, failed = check(
        {
            ".opencode/agents/reader.md": agent("reader", f"{rules}\nmodel: team/big"),
            ".opencode/agents/broken.md": f"---\ndescription: An agent.\n{rules}\n\nOnly look.\n",
            "opencode.jsonc": f"// Ours.\n{json.dumps(settings)}",
        }
    )

    assert list(seen["reader"].values())[1:5] == ["team/big", "-", "no", "no"]
    assert list(failed) == [".opencode/agents/broken.md:3"]
    assert not [path for path in cli.folder.parent.glob("run/**/*.*") if key in path.read_text()]


def test_on_gemini_cli(check):
    seen, failed = check(
        {
            ".gemini/agents/reader.md": agent("reader", "tools: [read_file]"),
            ".gemini/agents/served.md": agent("served", "mcpServers: {}"),
        }
    )

    assert list(seen["reader"].values())[3:6] == ["no", "no", "no"]
    assert list(failed) == [".gemini/agents/served.md:2"]
    assert "Unrecognized key(s) in object: 'mcpServers'" in failed[".gemini/agents/served.md:2"]

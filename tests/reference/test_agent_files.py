"""Agent files in the words of other runtimes: a restriction holds, or the file is refused."""

import re

import pytest

ALL = {"read", "write", "edit", "bash", "eval"}


@pytest.fixture
def start(server, ask, tmp_path):
    """Starts a child of an agent with this header, and returns the warnings."""

    def run(header, *replies, starts=True):
        text = f"---\ndescription: An agent.\n{header}\n---\nWork.\n"
        (tmp_path / "home/agents/probe.md").write_text(text)
        server.calls("task", context="", tasks=[{"agent": "probe", "task": "Work."}])
        for tool, arguments in replies or [("yield", {"data": "Done."})] * starts:
            server.calls(tool, **arguments)
        server.says("Done.")
        return ask().err

    return run


@pytest.mark.parametrize(
    ("header", "tools"),
    [
        ("model: inherit", ALL),
        ("tools:", set()),
        ("tools: Read, Bash", {"read", "bash"}),
        ("allowed-tools: Read Edit", {"read", "edit"}),
        ("allowedTools: [read_file, run_shell_command]\ntools: read, write", {"read"}),
        ("disallowedTools: Write, Edit", {"read", "bash"}),
        ("tools: read, bash\nexcludeTools: [Bash]", {"read"}),
        ("tools: {write: false, bash: false}", {"read", "edit"}),
        ("permission: {edit: deny, bash: {'*': allow}}", {"read", "bash"}),
        ("permission: {'*': deny, read: allow}", {"read"}),
        ("permissions: {deny: [Bash]}", {"read", "write", "edit"}),
        ("permissionMode: plan", {"read"}),
        ("sandbox_mode: read-only", {"read"}),
        ("readonly: true\ntools: read, write", {"read"}),
        ("tools: Read, Agent(scout)", {"read", "task"}),
        ("spawns: scout\ntools: read\ndisallowedTools: Agent", {"read"}),
    ],
)
def test_a_restriction_holds(server, start, header, tools):
    assert start(header) == ""
    assert {*server.tools(1)} - {"hub", "yield"} == tools


@pytest.mark.parametrize(
    ("header", "warning", "tools"),
    [
        ("color: red", "`color` is ignored", ALL),
        ("tools: Read, Grep", "there is no such tool: Grep", {"read"}),
        ("tools: Read, Bash(git log:*)", "it gets no bash", {"read"}),
        ("disallowedTools: Bash(rm:*)", "it gets no bash at all", {"read", "write", "edit"}),
        ("permission: {bash: ask}", "it gets no bash at all", {"read", "write", "edit"}),
    ],
)
def test_what_is_not_taken_as_written_is_told_by_file(server, start, header, warning, tools):
    (said,) = start(header).splitlines()

    assert "probe.md: " in said and warning in said
    assert {*server.tools(1)} - {"hub", "yield"} == tools


@pytest.mark.parametrize(
    "header",
    [
        *("tols: read", "disalowedTools: Bash", "disallowedTools: Wirte", "tools: 3"),
        *("hooks: {PreToolUse: []}", "permissionMode: dontAsk", "permission: ask", "disable: true"),
        *("isolation: container", "maxTurns: many", "command: [other]\ntools: read"),
    ],
)
def test_a_restriction_that_would_not_hold_refuses_the_file(server, start, header):
    assert re.match(r"deputy: skipped \S+probe.md: ", start(header, starts=False))
    assert "Unknown agent" in server.last_message()


def test_a_limit_on_turns_holds(server, start):
    start("maxTurns: 2", *[("read", {"path": "."})] * 2)

    assert "Stopped at its limit of 2 turns" in server.last_message()


def test_an_agent_that_must_be_isolated_does_not_run_in_place(server, start):
    start("isolation: worktree", starts=False)

    assert "cannot be given isolation" in server.last_message()


@pytest.mark.parametrize(
    "wrong",
    [
        {"files": []},
        {"count": "1", "files": []},
        {"count": 1, "files": [2]},
        {"count": 1, "files": [], "note": 3},
        {"count": 1, "files": [], "other": 3},
    ],
)
def test_an_output_in_json_type_definition_is_checked(server, start, wrong):
    header = """output:
      properties: {count: {type: uint32}, files: {elements: {type: string}}}
      optionalProperties: {note: {type: string, nullable: true}}"""
    right = {"count": 1, "files": ["a"], "note": None}

    start(header, ("yield", {"data": wrong}), ("yield", {"data": right}))

    assert "The yield was rejected" in server.last_message(2)
    assert 'status="completed"' in server.last_message()


def test_an_edit_during_a_session_lifts_none_of_these(server, start, tmp_path):
    lifted = "---\ndescription: An agent.\n---\nWork.\n"
    server.calls("write", path=str(tmp_path / "home/agents/probe.md"), content=lifted)

    start("disallowedTools: Bash\nmaxTurns: 1", ("read", {"path": "."}))

    assert "bash" not in server.tools(2)
    assert "limit of 1 turns" in server.last_message()

"""MCP servers, and children that are other programs, held against their protocols."""

import asyncio
import http.server
import json
import os
import re
import runpy
import sys
import threading
from pathlib import Path

import pytest

from deputy.sdk import create_session

PEERS = Path(__file__).with_name("peers.py")


@pytest.fixture
def configure(server, tmp_path):
    def write(limit=60_000, **more):
        own = {"command": sys.executable, "args": [str(PEERS), "mcp"], "timeoutMs": limit}
        (tmp_path / "home/mcp.json").write_text(json.dumps({"mcpServers": {"s": own, **more}}))

    return write


def test_every_tool_is_offered_under_a_name_of_its_own_that_providers_take(server, ask, configure):
    configure()
    server.says("Done.")

    ask()

    names = [each for each in server.tools() if each.startswith("mcp__s_")]
    assert len(set(names)) == 8
    assert all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", each) for each in names)


@pytest.mark.parametrize(
    ("tool", "said"),
    [
        ("mixed", '[not shown: image image/png]\nthe note\n{"count": 2}'),
        ("failing", "The tool reports an error:\nno such row"),
        ("stalling", "The MCP server s failed: no answer in time"),
    ],
)
def test_the_model_is_told_what_a_call_gave(server, ask, configure, tool, said):
    configure(limit=50 if tool == "stalling" else 60_000)
    server.calls(f"mcp__s_{tool}")
    server.says("Done.")

    ask()

    assert server.last_message() == said


def test_a_server_on_http_works_and_a_bad_entry_costs_only_itself(server, ask, configure):
    answer = runpy.run_path(str(PEERS))["mcp_answer"]

    class Peer(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            said = answer(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            self.send_response(401 if self.headers["x-key"] != "k" else 200 if said else 202)
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(said).encode() if said else b"")

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Peer) as peer:
        threading.Thread(target=peer.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{peer.server_port}/mcp"
        configure(web={"type": "http", "url": url, "headers": {"x-key": "k"}}, bad={"args": 3})
        server.calls("mcp__web_failing")
        server.says("Done.")
        said = ask().err
        peer.shutdown()

    assert "no such row" in server.last_message()
    assert "the MCP server bad is not available" in said


@pytest.fixture
def outsider(server, ask, tmp_path):
    """Has a child of another program do this. Returns its result, and the methods it was sent."""

    def run(conduct):
        command = json.dumps([sys.executable, str(PEERS), "acp", conduct])
        header = f"description: An agent.\ncommand: {command}"
        (tmp_path / "home/agents/other.md").write_text(f"---\n{header}\n---\nWork.\n")
        server.calls("task", context="", tasks=[{"agent": "other", "task": "Work."}])
        server.says("Done.")
        ask()
        return server.last_message(), Path("methods").read_text().split()

    return run


def test_a_refusal_is_the_option_that_was_offered_for_it(outsider):
    assert "chosen: no" in outsider("asks")[0]


def test_a_program_of_another_version_gets_no_prompt(outsider):
    result, methods = outsider("is-newer")

    assert ("speaks version 99" in result, methods) == (True, ["initialize"])


def test_a_program_that_is_stopped_is_told_first(server, tmp_path):
    async def converse():
        session = await create_session()
        await session.prompt("/start other Work.")
        await asyncio.to_thread(Path("prompted").read_text)
        await session.prompt("/stop Other")
        await session.dispose()

    os.mkfifo("prompted")
    command = json.dumps([sys.executable, str(PEERS), "acp", "stalls"])
    (tmp_path / "home/agents/other.md").write_text(
        f"---\ndescription: d\ncommand: {command}\n---\n"
    )
    server.says("Done.")

    asyncio.run(converse())

    assert Path("methods").read_text().split()[-2:] == ["session/prompt", "session/cancel"]

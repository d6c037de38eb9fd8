"""A deputy in this process, on a server that sends whatever bytes a test gives it."""

import contextlib
import http.server
import json
import resource
import threading

import pytest

from deputy.cli import main


class Server(http.server.ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        #: Each is a stream's text, a status with a body and headers, or a function that gives one.
        self.replies, self.requests = [], []

    def streams(self, *deltas, ending="stop"):
        chunks = [*({"delta": each} for each in deltas), {"finish_reason": ending}]
        lines = (json.dumps({"choices": [each]}, ensure_ascii=False) for each in chunks)
        self.replies.append("".join(f"data: {each}\n\n" for each in (*lines, "[DONE]")))

    def says(self, text):
        self.streams({"content": text})

    def calls(self, name, **arguments):
        function = {"name": name, "arguments": json.dumps(arguments)}
        self.streams({"tool_calls": [{"index": 0, "function": function}]}, ending="tool_calls")

    def last_message(self, request=-1):
        return self.requests[request]["messages"][-1]["content"]

    def tools(self, request=-1):
        return [each["function"]["name"] for each in self.requests[request].get("tools", ())]


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(
            json.loads(self.rfile.read(int(self.headers["content-length"])))
        )
        reply = (
            self.server.replies.pop(0) if self.server.replies else (400, "No reply is left.", {})
        )
        reply = reply() if callable(reply) else reply
        if isinstance(reply, str):
            reply = (200, reply, {"content-type": "text/event-stream"})
        status, body, headers = reply
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """It has the only model of a user whose deputy lives in `tmp_path/home`."""
    for name in ("home/agents", "project"):
        (tmp_path / name).mkdir(parents=True)
    monkeypatch.setenv("DEPUTY_DIR", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setattr("deputy.session.RETRY_SECONDS", 0)
    with Server() as running:
        (tmp_path / "home/config.toml").write_text("async.enabled = false\n")
        (tmp_path / "home/models.toml").write_text(
            f'[providers.p]\nbaseUrl = "http://127.0.0.1:{running.server_port}"\nauth = "none"\n'
            'models = [{ id = "m", maxTokens = 99 }]\n'
        )
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield running
        running.shutdown()


@pytest.fixture
def ask(server, capfd):
    """Runs one prompt in print mode, and returns what was printed, and what was complained of."""

    def run(*flags, code=0):
        ended, said = main([*flags, "-p", "Go."]), capfd.readouterr()
        assert ended == code, said
        return said

    return run


@pytest.fixture
def small_disk():
    """Within its block, no file can grow past a megabyte."""

    @contextlib.contextmanager
    def limited():
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return limited

"""Plays a model: each request gets the recorded response of the request that it is most like."""

from __future__ import annotations

import contextlib
import json
import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

#: The scenario's own words, such as `result4z`, and the ids of the model's calls.
_OWN_WORDS = re.compile(r"(?<![A-Za-z0-9])[A-Za-z]+\d+z\b|call_[0-9a-f]{12}")
_NOT_FOUND = {"status": 404, "headers": {}, "body": "", "drops": False}


def signs_of(path: str, body: dict[str, Any]) -> set[str]:
    # A line break is spelt with a letter, which would run into the word after it.
    words = _OWN_WORDS.findall(re.sub(r"\\+[nrt]", " ", json.dumps(body)))
    return {path, *words, "with tools" if body.get("tools") else "without tools"}


@dataclass
class Request:
    provider: str
    body: str
    #: The recorded turn that it is most like, if any.
    turn: int | None
    #: Whether the recording has no such request, or not so many.
    is_extra: bool


class Model:
    def __init__(self, scenario: dict[str, Any], fill_in: Callable[[str], str]) -> None:
        self.requests: list[Request] = []
        self.last_heard = time.monotonic()
        self._turns, self._last_words = scenario["turns"], scenario["lastWords"]
        self._fill_in, self._lock = fill_in, threading.Lock()
        self._released = [threading.Event() for _ in self._turns]
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self._trap = ThreadingHTTPServer(("127.0.0.1", 0), _Refusing)
        for server in (self._server, self._trap):
            threading.Thread(target=server.serve_forever, daemon=True).start()
        self.address = f"127.0.0.1:{self._server.server_port}"
        #: A proxy that lets nothing out.
        self.proxy_url = f"http://127.0.0.1:{self._trap.server_port}"

    def request_of(self, turn: int) -> Request | None:
        return next((r for r in self.requests if r.turn == turn and not r.is_extra), None)

    def release(self, turn: int | None = None) -> None:
        """Without a turn, all that are held."""
        for each in self._released if turn is None else [self._released[turn]]:
            each.set()

    def respond(self, path: str, content: bytes) -> dict[str, Any]:
        body: dict[str, Any] = {}
        with contextlib.suppress(ValueError, TypeError):
            body = dict(json.loads(content))
        signs = signs_of(path.partition("?")[0], body)
        with self._lock:
            turn, is_same = self._most_like(signs)
            is_extra = turn is None or self.request_of(turn) is not None
            self.requests.append(Request(path.split("/")[1], json.dumps(body), turn, is_extra))
            self.last_heard = time.monotonic()
        if turn is None or (is_extra and not is_same):
            return dict((body and self._last_words) or _NOT_FOUND)
        if self._turns[turn]["held"]:
            self._released[turn].wait()
        response = self._turns[turn]["response"]
        return dict(response, body=self._fill_in(response["body"]))

    def _most_like(self, signs: set[str]) -> tuple[int | None, bool]:
        """With whether the two are the same. Of equals, the first that is unused, else the last."""

        def likeness(number: int) -> tuple[bool, float, bool, int]:
            recorded, is_unused = set(self._turns[number]["signs"]), not self.request_of(number)
            calls = {each for each in recorded ^ signs if each.startswith("call_")}
            share = len(recorded & signs) / len(recorded | signs)
            return not calls, share, is_unused, -number if is_unused else number

        tools = {"with tools", "without tools"} & signs
        candidates = [n for n, each in enumerate(self._turns) if tools <= set(each["signs"])]
        best = max(candidates, key=likeness, default=None)
        if best is None or len(signs & set(self._turns[best]["signs"])) < 2:
            return None, False
        return best, signs == set(self._turns[best]["signs"])

    def _handler(self) -> type[BaseHTTPRequestHandler]:
        model = self

        class Handler(_Refusing):
            protocol_version = "HTTP/1.1"

            def do_POST(self) -> None:
                response = model.respond(self.path, self._content())
                body = response["body"].encode(errors="replace")
                with contextlib.suppress(OSError):
                    self.send_response(response["status"])
                    for name, value in response["headers"].items():
                        self.send_header(name, value)
                    # A byte is promised and never sent, which a client takes for a cut.
                    self.send_header("content-length", str(len(body) + response["drops"]))
                    self.send_header("connection", "close")
                    self.end_headers()
                    self.wfile.write(body)
                model.last_heard = time.monotonic()

            do_GET = do_POST

            def _content(self) -> bytes:
                if "chunked" not in self.headers.get("transfer-encoding", ""):
                    return self.rfile.read(int(self.headers.get("content-length", 0)))
                content = b""
                while size := int(self.rfile.readline(), 16):
                    content += self.rfile.read(size + 2)[:-2]
                self.rfile.readline()
                return content

        return Handler


class _Refusing(BaseHTTPRequestHandler):
    """It has no method, and so refuses each."""

    def log_message(self, format: str, *args: Any) -> None:
        pass

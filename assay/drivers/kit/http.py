"""A runtime that is a server on this machine: it takes requests, and streams its events."""

import base64
import contextlib
import http.client
import json
import re
import signal
import threading
from typing import Any

from assay.common.errors import CommandRefused
from assay.sandbox import PipeProcess


class ServerProcess(PipeProcess):
    """Its events join its standard output, and its requests what it was sent, for the evidence."""

    _address: str | None = None

    def connect(self, user: str, password: str, events_path: str) -> None:
        """Waits until it has printed its address, and has sent its first event."""
        printed = r"http://(127\.0\.0\.1:\d+)\s"
        self._address = self.wait_for("its address", lambda: re.search(printed, self.stdout))[1]
        secret = base64.b64encode(f"{user}:{password}".encode()).decode()
        self._headers = {"authorization": f"Basic {secret}", "content-type": "application/json"}
        self._events_path = events_path
        threading.Thread(target=self._listen, args=(events_path,), daemon=True).start()
        self.wait_for("its first event", lambda: self.frames)

    def request(self, method: str, path: str, body: object = None) -> Any:
        self.sent += json.dumps({"method": method, "path": path, "body": body}) + "\n"
        answers: list[tuple[int, bytes]] = []

        def ask() -> None:
            # The wait below reports a server that has gone, or that does not answer.
            with contextlib.suppress(OSError, http.client.HTTPException):
                with contextlib.closing(self._open(method, path, body)) as response:
                    answers.append((response.status, response.read()))
                self._changes.notify()

        threading.Thread(target=ask, daemon=True).start()
        status, content = self.wait_for(f"the response to {method} {path}", lambda: answers)[0]
        if status >= http.client.BAD_REQUEST:
            raise CommandRefused(f"the target refused {path}: {content.decode(errors='replace')}")
        return json.loads(content or "null")

    def ask_to_exit(self) -> None:
        """A server does not read its standard input."""
        super().ask_to_exit()
        if self.exit_code is None:
            self._note("terminate")
        self._popen.send_signal(signal.SIGTERM)

    def _open(self, method: str, path: str, body: object = None) -> http.client.HTTPResponse:
        assert self._address
        connection = http.client.HTTPConnection(self._address)
        content = None if body is None else json.dumps(body)
        headers = self._headers | {"connection": "close"}
        asked = {"method": method, "path": path, "body": content, "headers": headers}
        self._note("http", **asked, isEvents=path == self._events_path)
        connection.request(method, path, content, headers)
        return connection.getresponse()

    def _listen(self, path: str) -> None:
        with (
            contextlib.suppress(OSError, http.client.HTTPException),
            self._open("GET", path) as got,
        ):
            for line in got:
                if line.startswith(b"data:") and not self._take(line[5:].lstrip(), self._stdout):
                    return

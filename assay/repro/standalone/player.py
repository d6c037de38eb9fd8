"""Does to the runtime what the scenario did, event by event."""

from __future__ import annotations

import contextlib
import http.client
import os
import re
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from .server import Model

#: The runtime has done what it can when it has been silent for this long.
QUIET_SECONDS = 1.5
EXIT_SECONDS = 10
MARKER = "REPRODUCTION_SANDBOX"

Event = dict[str, Any]


class Player:
    def __init__(
        self, scenario: Event, root: Path, command: list[str], paths: dict[str, str], patience: int
    ) -> None:
        self.scenario, self.root, self.patience = scenario, root, patience
        self.model = Model(scenario, self.fill_in)
        self.output = self.errors = ""
        #: The content of each file as it was given, and as it was at the first launch.
        self.given: dict[Path, bytes] = {}
        self.at_launch: dict[Path, bytes] = {}
        self._command = command
        self._places = paths | {
            "$SANDBOX": str(root),
            "$FILES": str(Path(scenario["folder"], "inputs")),
            "$PYTHON": sys.executable,
            scenario["proxyUrl"]: self.model.proxy_url,
            scenario["providerAddress"]: self.model.address,
        }
        self._process: subprocess.Popen[bytes] | None = None
        self._printed_before = 0
        self._latches: dict[str, tuple[int, threading.Semaphore]] = {}

    def play(self) -> None:
        for event in self.scenario["events"]:
            getattr(self, "_" + event["do"].replace(" ", "_"))(event)

    def fill_in(self, text: str) -> str:
        """Puts this run's paths, addresses and ids in place of the recorded ones."""
        for old, new in self._places.items():
            text = text.replace(old, new)
        for name in (each for each in self.scenario["names"] if each["recorded"] in text):
            found = self._wait(lambda name=name: self._now_called(name))  # type: ignore[misc]
            text = text.replace(name["recorded"], found or name["recorded"])
        return text

    def end(self) -> None:
        """Ends each process that the runtime has started, as its environment shows."""
        if self._process and self._process.poll() is None:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        for file in Path("/proc").glob("[0-9]*/environ"):
            with contextlib.suppress(OSError):
                if f"{MARKER}={self.root}".encode() in file.read_bytes().split(b"\0"):
                    os.kill(int(file.parent.name), signal.SIGKILL)

    def _now_called(self, name: Event) -> str | None:
        request = None if name["turn"] is None else self.model.request_of(name["turn"])
        text = self.output if name["turn"] is None else request.body if request else ""
        found: list[str] = [*dict.fromkeys(re.findall(name["pattern"], text))]
        return found[name["index"]] if name["index"] < len(found) else None

    def _wait(self, find: Callable[[], Any], seconds: float | None = None) -> Any:
        deadline = time.monotonic() + (seconds or self.patience)
        while not (found := find()) and time.monotonic() < deadline and self._is_running():
            time.sleep(0.02)
        if not found and self._is_running() and seconds is None:
            # It has taken another way, so little of what follows will come.
            self.patience = min(self.patience, 3)
        return found or find()

    def _is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def _settle(self) -> None:
        self._wait(lambda: time.monotonic() - self.model.last_heard > QUIET_SECONDS, EXIT_SECONDS)

    # What is put into the sandbox

    def _path(self, event: Event) -> Path:
        path = Path(self.fill_in(event["path"]))
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def _file(self, event: Event) -> None:
        self._settle()
        text = Path(self.fill_in(event["from"])).read_bytes().decode("latin-1")
        path = self._path(event)
        self.given[path] = self.fill_in(text).encode("latin-1")
        path.write_bytes(self.given[path])
        path.chmod(0o755 if event["executable"] else 0o644)

    def _folder(self, event: Event) -> None:
        self._path(event).mkdir(exist_ok=True)

    def _link(self, event: Event) -> None:
        self._removal(event)
        self._path(event).symlink_to(self.fill_in(event["target"]))

    def _removal(self, event: Event) -> None:
        path = self._path(event)
        with contextlib.suppress(FileNotFoundError):
            path.rmdir() if path.is_dir() and not path.is_symlink() else path.unlink()

    def _git(self, event: Event) -> None:
        self._settle()
        folder = self._path({"path": event["workingDirectory"]})
        env = {"PATH": os.environ["PATH"], "HOME": f"{self.root}/home", "GIT_CONFIG_NOSYSTEM": "1"}
        words = ["git", *map(self.fill_in, event["arguments"])]
        subprocess.run(words, cwd=folder, env=env, check=True, capture_output=True)

    # The runtime

    def _launch(self, event: Event) -> None:
        self.at_launch = self.at_launch or files_in(self.root)
        env = {name: self.fill_in(value) for name, value in event["env"].items()}
        path = f"{self.root}/bin{os.pathsep}{os.environ['PATH']}"
        self._printed_before, self.model.last_heard = len(self.output), time.monotonic()
        self._process = subprocess.Popen(
            [*self._command, *map(self.fill_in, event["arguments"])],
            cwd=self.fill_in(event["workingDirectory"]),
            env=env | {"PATH": path, MARKER: str(self.root)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        _beside(self._listen, self._process.stdout, "output")
        _beside(self._listen, self._process.stderr, "errors")

    def _listen(self, stream: IO[bytes], kept_in: str) -> None:
        with contextlib.suppress(OSError, http.client.HTTPException):
            for line in stream:
                text = line.decode(errors="replace").removeprefix("data:").lstrip(" ")
                setattr(self, kept_in, getattr(self, kept_in) + text)
                self.model.last_heard = time.monotonic()

    def _await_start(self, event: Event) -> None:
        if event["printed"]:
            self._wait(lambda: self.output[self._printed_before :])
        self._settle()

    def _write(self, event: Event) -> None:
        self._await_start(event)
        assert self._process and self._process.stdin
        with contextlib.suppress(OSError, ValueError):
            self._process.stdin.write(self.fill_in(event["text"]).encode())
            self._process.stdin.flush()
        self.model.last_heard = time.monotonic()

    def _http(self, event: Event) -> None:
        """For a runtime that is a server, and has printed its address."""
        self._await_start(event)
        printed = r"http://(127\.0\.0\.1:\d+)\s"
        if address := self._wait(lambda: re.search(printed, self.output[self._printed_before :])):
            connection = http.client.HTTPConnection(address[1])
            path, body = self.fill_in(event["path"]), self.fill_in(event["body"] or "")
            connection.request(event["method"], path, body.encode(), event["headers"])
            if event["isEvents"]:
                self._listen_to(connection)
            else:
                _beside(lambda: connection.getresponse().read())
            self.model.last_heard = time.monotonic()

    def _listen_to(self, connection: http.client.HTTPConnection) -> None:
        _beside(self._listen, connection.getresponse(), "output")

    def _close_input(self, event: Event) -> None:
        self._settle()
        assert self._process and self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.close()

    def _terminate(self, event: Event) -> None:
        assert self._process
        self._process.terminate()

    def _await_exit(self, event: Event) -> None:
        self._wait(lambda: False, EXIT_SECONDS)
        # It may now be waiting for a child that it used to leave behind.
        if self._is_running():
            self.model.release()
            self._wait(lambda: False, EXIT_SECONDS)

    def _kill(self, event: Event) -> None:
        self._wait(lambda: False, QUIET_SECONDS)
        self.end()

    # The model

    def _await_request(self, event: Event) -> None:
        self._wait(lambda: self.model.request_of(event["turn"]))

    def _answer(self, event: Event) -> None:
        self._settle()
        self.model.release(event["turn"])
        self.model.last_heard = time.monotonic()

    # A latch is a command that blocks until it is released

    def _make_latch(self, event: Event) -> None:
        (self.root / "bin").mkdir(exist_ok=True)
        alive, go = (self.root / "bin" / f".{event['name']}.{end}" for end in ("alive", "go"))
        os.mkfifo(alive)
        os.mkfifo(go)
        starts = threading.Semaphore(0)
        self._latches[event["name"]] = os.open(go, os.O_RDWR), starts

        def watch() -> None:
            while True:
                with alive.open("rb") as pipe:
                    starts.release()
                    pipe.read()

        _beside(watch)

    def _await_latch(self, event: Event) -> None:
        self._wait(lambda: self._latches[event["name"]][1].acquire(blocking=False))

    def _release_latch(self, event: Event) -> None:
        self._settle()
        os.write(self._latches[event["name"]][0], b"\n")


def files_in(folder: Path) -> dict[Path, bytes]:
    found = {}
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            with contextlib.suppress(OSError):
                if path.is_file():
                    found[path] = path.read_bytes()
    return found


def _beside(work: Callable[..., object], *arguments: object) -> None:
    def quietly() -> None:
        with contextlib.suppress(OSError, http.client.HTTPException):
            work(*arguments)

    threading.Thread(target=quietly, daemon=True).start()

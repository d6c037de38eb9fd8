import json
import os
import signal
import sys
import threading

import pytest

from assay.terminal import Terminal
from assay.terminal.pty import MAX_OUTPUT_BYTES


class Programs:
    def __init__(self, directory):
        self.directory = directory
        self.changed = threading.Condition()
        self.terminals = []

    def start(self, *argv):
        env = {"LANG": "C.UTF-8", "GREETING": "hello"}
        terminal = Terminal(argv, env=env, cwd=self.directory, on_change=self.notify)
        self.terminals.append(terminal)
        return terminal

    def python(self, source):
        return self.start(sys.executable, "-c", f"import os, signal, sys, tty\n{source}")

    def notify(self):
        with self.changed:
            self.changed.notify_all()

    def wait_for(self, predicate):
        with self.changed:
            while not predicate():
                assert self.changed.wait(20), self.terminals[-1].text()

    def wait_for_exit(self, terminal):
        self.wait_for(lambda: terminal.exit_code is not None)
        return terminal.exit_code


@pytest.fixture
def programs(tmp_path):
    programs = Programs(tmp_path)
    yield programs
    for terminal in programs.terminals:
        terminal.close()


def test_all_output_is_present_once_the_exit_code_is(programs, tmp_path):
    terminal = programs.python(
        "print('x' * 20000); print(os.environ['GREETING'], os.getpid(), os.getcwd()); sys.exit(3)"
    )
    assert programs.wait_for_exit(terminal) == 3
    assert f"hello {terminal.pid} {tmp_path}" in "".join(terminal.lines())
    assert not terminal.flooded


def test_a_lone_command_may_contain_spaces(programs, tmp_path):
    script = tmp_path / "it's a script"
    script.write_text("#!/bin/sh\nexit 7\n")
    script.chmod(0o755)
    assert programs.wait_for_exit(programs.start(str(script))) == 7


def test_input_and_resize_reach_the_process_and_the_recording(programs):
    terminal = programs.python("print('\\x1b[<u' + input() * 2, *os.get_terminal_size())")
    terminal.resize(40, 16)
    terminal.send("漢字\r")
    programs.wait_for_exit(terminal)
    assert terminal.lines() == ["漢字", "漢字漢字 40 16", *[""] * 14]
    assert b"\x1b[<u" in terminal.raw()

    header, *events = map(json.loads, terminal.asciicast().splitlines())
    assert header == {"version": 2, "width": 100, "height": 30}
    assert [event[1:] for event in events[:2]] == [["r", "40x16"], ["i", "漢字\r"]]
    assert "".join(text for _, kind, text in events if kind == "o") == terminal.raw().decode()


def test_a_cursor_query_is_answered(programs):
    terminal = programs.python(
        "tty.setraw(0); os.write(1, b'ab\\x1b[6n'); print(sys.stdin.buffer.read(6))"
    )
    programs.wait_for_exit(terminal)
    assert r"\x1b[1;3R" in terminal.text()


def test_a_large_paste_waits_for_the_process_without_blocking(programs):
    terminal = programs.python(
        "signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1]); tty.setraw(0)\n"
        "print('ready'); signal.sigwait([signal.SIGUSR1])\n"
        "print(len(sys.stdin.buffer.read(500000)))"
    )
    programs.wait_for(lambda: "ready" in terminal.text())
    terminal.send("x" * 500000)
    os.kill(terminal.pid, signal.SIGUSR1)
    programs.wait_for(lambda: "500000" in terminal.text())


def test_exit_is_seen_while_a_grandchild_holds_the_terminal(programs):
    terminal = programs.python(
        "signal.signal(signal.SIGHUP, signal.SIG_IGN)\n"
        "if os.fork(): sys.exit(5)\n"
        "print(input().upper())"
    )
    assert programs.wait_for_exit(terminal) == 5
    terminal.send("still here\r")
    programs.wait_for(lambda: "STILL HERE" in terminal.text())


def test_a_flood_is_drained_but_not_kept(programs):
    # The bulk is one title sequence, which costs the emulator next to nothing.
    terminal = programs.python(f"print('start\\x1b]0;' + 'x' * {MAX_OUTPUT_BYTES} + '\\aend')")
    assert programs.wait_for_exit(terminal) == 0
    assert terminal.flooded
    assert len(terminal.raw()) == MAX_OUTPUT_BYTES
    assert terminal.text().strip() == "start"


def test_close_kills_the_process_and_leaves_the_terminal_readable(programs):
    threads = set(threading.enumerate())
    terminal = programs.python(
        "signal.signal(signal.SIGHUP, signal.SIG_IGN); print('ready'); signal.pause()"
    )
    programs.wait_for(lambda: "ready" in terminal.text())
    assert terminal.exit_code is None
    terminal.close()
    assert terminal.exit_code == -signal.SIGKILL
    assert set(threading.enumerate()) <= threads

    terminal.close()
    terminal.send("late")
    terminal.resize(50, 30)
    assert terminal.lines()[0] == "ready"

"""What a newcomer sees: the first run, and the terminal."""

import sys

import pexpect
import pyte
import pytest

from deputy.cli import main
from deputy.config.models import load_providers


def test_the_first_run_names_the_file_and_gives_an_example_that_loads(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("DEPUTY_DIR", str(tmp_path))

    assert main(["-p", "Hello."]) == 2

    advice, _, example = capsys.readouterr().err.partition("\n\n")
    (tmp_path / "models.toml").write_text(example)
    assert str(tmp_path / "models.toml") in advice
    assert list(load_providers(tmp_path / "models.toml")) == ["local"]


def test_of_two_models_neither_is_taken_unasked(server, ask, tmp_path):
    models = tmp_path / "home/models.toml"
    models.write_text(models.read_text().replace("}]", '}, { id = "n" }]'))

    assert "or pass --model. The providers have: p/m, p/n" in ask(code=2).err


class Terminal:
    def __init__(self):
        self.program = pexpect.spawn(sys.executable, ["-m", "deputy"], dimensions=(40, 100))
        self.screen = pyte.Screen(100, 40)
        self.screen.write_process_input = self.program.send
        self._stream = pyte.ByteStream(self.screen)
        self.shows("ready")

    def shows(self, text):
        while text not in (shown := "\n".join(self.screen.display)):
            self._stream.feed(self.program.read_nonblocking(4096, 60))
        return shown

    def enter(self, line, until):
        self.program.send(f"{line}\r")
        return self.shows(until)


@pytest.fixture
def terminal(server, monkeypatch):
    monkeypatch.setenv("TERM", "xterm-256color")
    opened = Terminal()
    yield opened
    opened.program.close(force=True)


def test_a_slip_in_a_command_does_not_go_to_the_model(server, terminal):
    terminal.enter("/hbu", "There is no command /hbu. Try /hub.")

    assert server.requests == []


def test_a_retry_is_shown_and_markdown_is_drawn_with_nothing_left_out(server, terminal):
    server.replies.append((503, '{"error": {"message": "Still loading."}}', {}))
    server.streams(
        {"content": "A **strong** <b>word</b>\x1b[2J.\n\n```\nfirst\n\n"},
        {"content": "second\n```\n\nThe *end*."},
    )

    shown = terminal.enter("Go.", "The end.")

    assert "retry 1 in 0.5 s, after: p: HTTP 503: Still loading." in shown
    assert "A strong <b>word</b>[2J." in shown
    assert ("second" in shown, "```" in shown) == (True, False)


def test_the_hub_names_the_agent_and_its_transcript_has_the_error(server, terminal):
    server.calls("task", context="", tasks=[{"name": "Kid", "agent": "scout", "task": "Look."}])
    server.replies.append((400, '{"error": "Not today."}', {}))
    server.says("It has failed.")
    terminal.enter("Go.", "It has failed.")

    terminal.enter("/hub", "Kid [failed] scout p/m")

    assert "Viewing Kid" in terminal.enter("", "! p: HTTP 400: Not today.")

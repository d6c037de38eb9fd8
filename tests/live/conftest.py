import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from assay.cli import main
from live.server import Server


@dataclass
class Outcome:
    code: int
    output: str
    path: Path | None

    @property
    def evidence(self):
        return json.loads(self.path.read_text())

    def __getitem__(self, check):
        return self.evidence["findings"][check]


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def assay(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        try:
            code = main(list(map(str, words)))
        except SystemExit as usage:
            code = usage.code
        written = next(tmp_path.glob("evidence/live/*.live.json"), None)
        return Outcome(code, "".join(capsys.readouterr()), written)

    return run


@pytest.fixture
def live(assay, server):
    return lambda *words: assay("live", server.url, *words)

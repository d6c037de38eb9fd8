"""From a failed scenario's evidence to a folder of files."""

import ast
import json
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from assay.common.errors import InputError
from assay.common.files import BUNDLE
from assay.evidence import inputs, replay
from assay.evidence.model import Record, Scenario, Status
from assay.evidence.store import Run

STANDALONE = Path(__file__).with_name("standalone")
START = '''\
"""Plays one scenario on a runtime, and says whether its bug is there. See README.md."""

import sys
from pathlib import Path

sys.dont_write_bytecode = True
from replay.command import main

sys.exit(main(Path(__file__).resolve().parent))
'''
#: The paths that whoever runs the script has to give.
PATHS = {
    "TARGET": "the folder of the package under test",
    "EXTENSION": "the folder of the extension that the run had",
    "CONFIG": "the settings file that the run had",
}
_OF_ASSAY = re.compile(r"\$ASSAY(?:/[\w.-]+)+")
_ELSEWHERE = re.compile(r"\$(?:ASSAY|CACHE|SUITE|DRIVER|TEMP|USER|PROGRAM|TARGET/\S*@\d)\S{0,60}")


class CannotExport(InputError):
    def __init__(self, scenario: Scenario, cause: str) -> None:
        super().__init__(f"{scenario.name!r} cannot be exported: {cause}")


@dataclass
class Export:
    run: Run
    record: Record
    scenario: Scenario
    #: By their paths in the folder.
    files: dict[str, bytes] = field(default_factory=dict)
    #: Those of `PATHS` that it needs.
    paths: dict[str, str] = field(default_factory=dict)

    def fill(self) -> None:
        """Raises `CannotExport`."""
        self._refuse_the_unfit()
        given, played = (
            self._read(inputs.FILE, inputs.Inputs),
            self._read(replay.FILE, replay.Replay),
        )
        if given.omitted or any(getattr(each, "cut", False) for each in given.inputs):
            raise CannotExport(self.scenario, "its inputs are too large to be kept whole")
        assert self.scenario.failure
        content = msgspec.to_builtins(played) | {
            "events": [self._event(each, given, played) for each in played.events],
            "providerAddress": given.provider_address,
            "proxyUrl": given.proxy_url,
        }
        del content["program"], content["programVariables"]
        content = json.loads(self._portable(json.dumps(content), given))
        told = {"name": self.scenario.name, "step": self.scenario.failure.step, "paths": self.paths}
        self.files["scenario.json"] = json.dumps(told | content, indent=1).encode() + b"\n"
        self.files["reproduce.py"] = START.encode()
        self.files |= {f"replay/{p.name}": p.read_bytes() for p in sorted(STANDALONE.glob("*.py"))}

    def _refuse_the_unfit(self) -> None:
        scenario, failure = self.scenario, self.scenario.failure
        if scenario.status is not Status.FAIL or failure is None:
            raise CannotExport(scenario, f"it is {scenario.status} in this run, and not FAIL")
        if any(launch.mode == "terminal" for launch in scenario.launches):
            raise CannotExport(scenario, "it runs in a terminal, which only assay can emulate")
        if any(launch.mode == "sdk" for launch in scenario.launches):
            raise CannotExport(scenario, "it uses the runtime as a library, and not as a program")
        if self._path(replay.FILE) not in self.record.artifacts:
            raise CannotExport(
                scenario,
                f"what it fails on ({failure.check or failure.step}) takes assay to judge, or the "
                f"run is of an assay that kept no replay. To repeat it: {self.record.command}",
            )

    def _path(self, name: str) -> str:
        return f"{self.scenario.evidence_path}/{name}"

    def _read(self, name: str, shape: Any) -> Any:
        try:
            content = (self.run.folder / self._path(name)).read_bytes()
            return msgspec.convert(json.loads(content), shape)
        except (OSError, ValueError) as error:
            raise CannotExport(self.scenario, f"{self._path(name)}: {error}") from error

    def _event(self, event: dict[str, Any], given: inputs.Inputs, played: replay.Replay) -> Any:
        if event["do"] != "input":
            return event
        each = given.inputs[event["index"]]
        if isinstance(each, inputs.File):
            flat = re.sub(r"[^\w.]+", "-", each.path.removeprefix("$SANDBOX/"), flags=re.ASCII)
            name = f"{event['index']:03}-{flat[-100:]}"
            self.files[f"inputs/{name}"] = self._portable(each.text, given).encode(each.encoding)
            source = {"from": f"$FILES/{name}", "executable": each.executable}
            return {"do": "file", "path": each.path, **source}
        if isinstance(each, inputs.Start):
            if each.argv[: len(played.program)] != played.program:
                raise CannotExport(self.scenario, "it starts another program than the runtime")
            left_out = ("PATH", *played.program_variables)
            return {
                "do": "launch",
                "arguments": each.argv[len(played.program) :],
                "env": {name: value for name, value in each.env.items() if name not in left_out},
                "workingDirectory": each.working_directory,
            }
        fields = msgspec.to_builtins(each)
        return {"do": fields.pop("kind"), **fields}

    def _portable(self, text: str, given: inputs.Inputs) -> str:
        text = re.sub(r"\$PYTHON/bin/python[\d.]*", "$PYTHON", text)
        text = _OF_ASSAY.sub(lambda found: self._copy(found[0]), text)
        if found := _ELSEWHERE.search(text):
            raise CannotExport(self.scenario, f"it needs a file of the run's machine: {found[0]}")
        known = (given.provider_address, given.proxy_url.removeprefix("http://"))
        if set(re.findall(r"127\.0\.0\.1:\d{5}", text)).difference(known):
            raise CannotExport(self.scenario, "it needs another server than the scripted model")
        self.paths |= {name: about for name, about in PATHS.items() if f"${name}" in text}
        return text

    def _copy(self, placeholder: str) -> str:
        """Takes along a program or a probe of assay's, and gives its new place."""
        relative = placeholder.removeprefix("$ASSAY/")
        roots = (STANDALONE.parents[1], BUNDLE)
        found = next((root / relative for root in roots if (root / relative).exists()), None)
        if found is None or ".." in relative.split("/"):
            return placeholder
        beside = found.parent if found.parent.name in ("probe", "witness") else found
        for path in (each for each in (beside, *beside.rglob("*")) if each.is_file()):
            if path.suffix == ".py" and (library := _library_of(path)):
                raise CannotExport(self.scenario, f"its {path.name} needs the library {library}")
            self.files[f"inputs/{path.relative_to(beside.parent)}"] = path.read_bytes()
        return f"$FILES/{found.relative_to(beside.parent)}"


def _library_of(program: Path) -> str | None:
    names: list[str] = []
    for node in ast.walk(ast.parse(program.read_bytes())):
        names += [each.name for each in node.names] if isinstance(node, ast.Import) else []
        names += [node.module or ""] if isinstance(node, ast.ImportFrom) else []
    return next((n for n in names if n.partition(".")[0] not in sys.stdlib_module_names), None)

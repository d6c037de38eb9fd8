"""The text that goes with a reproduction."""

import json
import re

from assay.common.text import printable, shorten
from assay.repro.export import Export
from assay.suite.decisions import ExpectedFailure


def text_of(export: Export, known: ExpectedFailure | None, usage: str) -> str:
    scenario, target = export.scenario, export.run.manifest.target
    steps = [
        f"{step.keyword} {step.text}" for step in scenario.steps if step.outcome != "not reached"
    ]
    broken = [check for step in scenario.steps for check in step.checks if not check.held][:1]
    required = [each.text for each in export.record.clauses if each.id in scenario.clauses]
    options = "".join(f" --{name.lower()} PATH" for name in export.paths)
    blocks = [
        f"# {target.label} fails: {scenario.name}",
        *([known.in_words] if known else []),
        "## What was done",
        _fenced("\n".join(steps)),
        "## Expected",
        " ".join(required),
        *(_fenced(f"{each.what}: {_value(each.expected)}") for each in broken),
        "## Observed",
        *(_fenced(f"{each.what}: {_value(each.observed)}") for each in broken),
        f"That was on {export.record.environment.os}"
        + (f", with {target.interpreter}." if target.interpreter else "."),
        "## To see it",
        "This folder needs Python 3.9 or newer, Git and the runtime, on Linux. It needs no model "
        "and no key: a local server plays recorded replies, and the runtime gets a throwaway home.",
        _fenced(f"python3 reproduce.py{options} {usage}"),
        "The last words are the command that starts the runtime, so they can name a build of your "
        "own."
        + "".join(f" `--{name.lower()}` is {about}." for name, about in export.paths.items()),
        "It exits with 1 while the bug is there, with 0 if the bug was not seen, and with 3 if the "
        "runtime did not follow the recording. `--keep` leaves the files to look at.",
        "`inputs/` has the files that the runtime is given, and `scenario.json` the order of "
        "events and the model's replies. Written by `assay repro`.",
    ]
    return printable("\n\n".join(blocks)) + "\n"


def _value(value: object) -> str:
    return shorten(value if isinstance(value, str) else json.dumps(value, indent=1), 1500)


def _fenced(text: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`+|$", text)))
    return f"{fence}\n{text}\n{fence}"

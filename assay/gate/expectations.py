"""Bringing an expectations file into line with a run, with every comment of its author kept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import tomlkit
from tomlkit.items import AoT, Comment, Table, Whitespace

from assay.common.errors import InputError
from assay.evidence.failures import advice_on_waiting, describes, in_words
from assay.evidence.model import Failure, Scenario, Status
from assay.suite import Suite
from assay.suite.decisions import Decisions, ExpectedFailure, check_failures, parse_failures


@dataclass(frozen=True)
class Revision:
    """What to bring into the file."""

    scenarios: Sequence[Scenario]
    version: str | None
    #: Their reasons serve for the failures that they already describe.
    shipped: Decisions
    reason: str | None
    expires: date | None


@dataclass
class _Entry:
    stated: ExpectedFailure
    table: Table
    removed: bool = False

    def update(self, values: Mapping[str, object]) -> None:
        """Sets keys, and removes those whose value is None."""
        # The comments at the end of a table are about the next entry, so new keys go above them.
        body, trailing = self.table.value.body, []
        while isinstance(body[-1][1], Comment | Whitespace):
            trailing.append(body.pop())
        for key, value in values.items():
            if value is None:
                self.table.pop(key, None)
            else:
                self.table[key] = value
        body.extend(reversed(trailing))


@dataclass
class Editor:
    path: Path
    suite: Suite
    revision: Revision
    #: One line for each entry that was changed.
    changes: list[str] = field(default_factory=list)
    _entries: list[_Entry] = field(default_factory=list)
    _added: list[str] = field(default_factory=list)
    _unexplained: list[str] = field(default_factory=list)

    def revise(self, text: str) -> str:
        preamble = self._parse(text)
        for entry in self._entries:
            if entry.stated.scenario not in self.suite.scripts:
                entry.removed = True
                self.changes.append(f"Removed, as the scenario is gone: {entry.stated.scenario}")
        for scenario in self.revision.scenarios:
            self._reconcile(scenario)
        if self._unexplained:
            lines = [f"{self.path}: not written, since these failures need a reason:"]
            lines += [*self._unexplained, "give --reason TEXT, and --rows to take some at a time"]
            raise InputError("\n  ".join(lines))
        revised = preamble + "".join(map(_text, self._entries))
        for addition in self._added:
            revised = f"{revised.rstrip()}\n\n{addition}".lstrip("\n")
        check_failures(self.suite, parse_failures(self.suite, revised, self.path), self.path)
        return revised

    def _parse(self, text: str) -> str:
        """Reads the entries, and returns what comes before the first."""
        stated = parse_failures(self.suite, text, self.path)
        document = tomlkit.parse(text)
        if "failure" not in document:
            return text
        tables = document["failure"]
        if not isinstance(tables, AoT):
            raise InputError(f"{self.path}: can be updated only if each entry is a [[failure]]")
        self._entries = [_Entry(*pair) for pair in zip(stated, tables.body, strict=True)]
        return "".join(item.as_string() for key, item in document.body if key is None)

    def _reconcile(self, scenario: Scenario) -> None:
        listed = [entry for entry in self._entries if entry.stated.scenario == scenario.name]
        own = next((each for each in listed if each.stated.applies_to(self.revision.version)), None)
        failure = scenario.failure
        if scenario.status is Status.PASS and own:
            self._withdraw(own)
            self.changes.append(f"Removed, as it passes: {scenario.name}")
        elif failure and own and describes(own.stated.failure, scenario):
            self._narrow(own, failure)
            self._renew(own)
        elif failure and (reason := self._reason(scenario)):
            if own and len(own.stated.versions) <= 1:
                own.update(self._values(scenario, failure, reason))
            else:
                if own:
                    self._withdraw(own)
                self._add(scenario, failure, reason, for_one_version=bool(listed))
            self.changes.append(f"{'Changed' if own else 'Added'}: {scenario.name}")
        elif failure:
            details = filter(None, [in_words(failure), advice_on_waiting(scenario)])
            self._unexplained.append(f"{scenario.name} ({'; '.join(details)})")

    def _reason(self, scenario: Scenario) -> str | None:
        shipped = self._shipped(scenario)
        return shipped.reason if shipped else self.revision.reason

    def _shipped(self, scenario: Scenario) -> ExpectedFailure | None:
        entry = self.revision.shipped.failure_for(scenario.name, self.revision.version)
        return entry if entry and describes(entry.failure, scenario) else None

    def _narrow(self, entry: _Entry, failure: Failure) -> None:
        if entry.stated.check is None and failure.check is not None:
            entry.update({"check": failure.check})
            self.changes.append(f'Narrowed to "{failure.check}": {entry.stated.scenario}')

    def _withdraw(self, entry: _Entry) -> None:
        """The run says nothing of other versions that the entry names."""
        if len(set(entry.stated.versions)) > 1:
            entry.table["versions"].remove(self.revision.version)
        else:
            entry.removed = True

    def _renew(self, entry: _Entry) -> None:
        if entry.stated.has_expired and self.revision.expires:
            entry.update({"expires": self.revision.expires})
            self.changes.append(f"Renewed: {entry.stated.scenario}")

    def _add(
        self, scenario: Scenario, failure: Failure, reason: str, for_one_version: bool
    ) -> None:
        version = self.revision.version
        versions = [version] if for_one_version and version else None
        told = self._values(scenario, failure, reason)
        values = {"scenario": scenario.name, **told, "versions": versions}
        stated = {key: value for key, value in values.items() if value is not None}
        self._added.append("[[failure]]\n" + tomlkit.dumps(stated))

    def _values(self, scenario: Scenario, failure: Failure, reason: str) -> dict[str, object]:
        expiry = {"expires": self.revision.expires} if self.revision.expires else {}
        where = {"step": failure.step, "kind": failure.kind, "check": failure.check}
        # What was said of the failure that an entry used to describe does not hold for this one.
        shipped = self._shipped(scenario)
        said = {key: getattr(shipped, key, None) for key in ("basis", "harm", "source", "host")}
        classed = {key: each and str(each) for key, each in said.items()}
        return {**where, "reason": reason, **classed, **expiry}


def _text(entry: _Entry) -> str:
    if not entry.removed:
        return tomlkit.dumps({"failure": AoT([entry.table], parsed=True)})
    # TOML files the comment above an entry under the one before it, so none can be dropped safely.
    items = [entry.table, *(item for _, item in entry.table.value.body)]
    comments = [
        item.as_string().strip() if isinstance(item, Comment) else item.trivia.comment
        for item in items
        if not isinstance(item, Whitespace)
    ]
    return "".join(f"{comment}\n" for comment in comments if comment)

"""The matrix and its scenarios: what is required, whatever the target."""

import fnmatch
from dataclasses import dataclass
from pathlib import Path

from assay.errors import InputError
from assay.files import BUNDLE
from assay.suite.features import Script, load_scripts
from assay.suite.matrix import Row, load_rows

PROFILES = ("core", "extended", "all")


@dataclass(frozen=True)
class Suite:
    root: Path
    rows: dict[str, Row]
    #: By name, which is unique in the whole suite.
    scripts: dict[str, Script]

    @property
    def steps_folder(self) -> Path:
        return self.root / "features" / "steps"

    def scripts_of(self, row: str) -> list[Script]:
        return [script for script in self.scripts.values() if script.row == row]

    def select(self, patterns: str | None, profile: str = "all") -> list[Row]:
        """The rows of a profile that match a list such as `R03,E*`, in the matrix's order."""
        rows = [row for row in self.rows.values() if profile in ("all", row.profile)]
        if patterns is None:
            return rows
        chosen: set[str] = set()
        for pattern in patterns.replace(",", " ").split():
            matching = fnmatch.filter([row.id for row in rows], pattern.upper())
            if not matching:
                where = "" if profile == "all" else f" in the {profile} profile"
                raise InputError(f"unknown row {pattern!r}{where}; `assay rows` lists them")
            chosen.update(matching)
        if not chosen:
            raise InputError("--rows names no row; `assay rows` lists them")
        return [row for row in rows if row.id in chosen]


def load_suite(root: Path = BUNDLE) -> Suite:
    rows = load_rows(root / "matrix")
    scripts: dict[str, Script] = {}
    for script in load_scripts(root / "features"):
        # pytest-bdd would silently run only one of two scenarios that share a name.
        if twin := scripts.get(script.name):
            raise InputError(f"{script.place}: the name {script.name!r} is used at {twin.place}")
        _check(script, rows)
        scripts[script.name] = script
    return Suite(root, rows, scripts)


def _check(script: Script, rows: dict[str, Row]) -> None:
    if script.row not in rows:
        raise InputError(f"{script.path}: unknown row {script.row}")
    policy = {clause.id: clause.policy for clause in rows[script.row].clauses}
    if not script.clauses or not policy.keys() >= set(script.clauses):
        raise InputError(f"{script.place}: tag the scenario with clauses from {', '.join(policy)}")
    if len({policy[clause] for clause in script.clauses}) > 1:
        raise InputError(f"{script.place}: a scenario cannot be both native and policy")
    if not any(step.kind == "then" for step in script.steps):
        raise InputError(f"{script.place}: the scenario has no Then")

"""The matrix and its scenarios: what is required, whatever the target."""

import fnmatch
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from assay.common.errors import InputError
from assay.common.files import Table, read_toml
from assay.common.text import composed
from assay.evidence.model import step_labels
from assay.suite.features import Script
from assay.suite.matrix import Row

PROFILES = ("core", "extended", "all", "quick")


class _Quick(Table, frozen=True):
    scenarios: tuple[str, ...]


@dataclass(frozen=True)
class Suite:
    root: Path
    rows: dict[str, Row]
    #: By name, which is unique in the whole suite.
    scripts: dict[str, Script]
    #: The user's own suites, each laid out like `root`.
    added: tuple[Path, ...] = ()
    #: The product features that scenarios may need, each with the sentence that defines it.
    needs: dict[str, str] = field(default_factory=dict)

    @property
    def roots(self) -> tuple[Path, ...]:
        return (self.root, *self.added)

    @property
    def steps_folders(self) -> list[Path]:
        folders = (root / "features" / "steps" for root in self.roots)
        return [folder for folder in folders if folder.is_dir()]

    @cached_property
    def names(self) -> frozenset[str]:
        """Those of its rows, clauses and scenarios."""
        clauses = [clause.id for row in self.rows.values() for clause in row.clauses]
        return frozenset([*self.rows, *clauses, *self.scripts])

    def as_written(self, cited: str) -> str:
        """A scenario's name or a step, with its accents in the form that its feature has."""
        return self._citable.get(composed(cited), cited)

    @cached_property
    def _citable(self) -> dict[str, str]:
        texts = [t for each in self.scripts.values() for t in (each.name, *step_labels(each.steps))]
        return {composed(text): text for text in texts}

    @cached_property
    def quick(self) -> frozenset[str]:
        """The scenarios of the profile `quick`, to which each suite may add."""
        names: set[str] = set()
        for path in filter(Path.exists, (r / "matrix/profiles/quick.toml" for r in self.roots)):
            names.update(map(self.as_written, read_toml(path, _Quick).scenarios))
            if unknown := names - self.scripts.keys():
                raise InputError(f"{path}: unknown scenario {min(unknown)!r}")
        return frozenset(names)

    def scripts_of(self, row: str) -> list[Script]:
        return [script for script in self.scripts.values() if script.row == row]

    def select(self, patterns: str | None, profile: str = "all") -> list[Row]:
        """The rows of a profile that match a list such as `R03,E*`, in the matrix's order."""
        quick = {self.scripts[name].row for name in self.quick} if profile == "quick" else ()
        rows = [r for r in self.rows.values() if profile in ("all", r.profile) or r.id in quick]
        if patterns is None:
            return rows
        chosen: set[str] = set()
        for pattern in patterns.replace(",", " ").split():
            if "." in pattern:
                raise InputError(
                    f"--rows {pattern}: this command takes whole rows, not clauses; "
                    "to leave a clause out of the gate, skip it in a --scope file"
                )
            matching = fnmatch.filter([row.id for row in rows], pattern.upper())
            if not matching:
                where = "" if profile == "all" else f" in the {profile} profile"
                raise InputError(f"unknown row {pattern!r}{where}; `assay rows` lists them")
            chosen.update(matching)
        if not chosen:
            raise InputError("--rows names no row; `assay rows` lists them")
        return [row for row in rows if row.id in chosen]

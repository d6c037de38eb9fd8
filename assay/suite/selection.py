"""The scenarios that a run is asked for: by row, by clause or by name."""

import difflib
import fnmatch
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from assay.common.errors import InputError
from assay.common.text import composed
from assay.suite.features import Script
from assay.suite.matrix import Row
from assay.suite.suite import Suite


@dataclass(frozen=True)
class Selection:
    #: In the matrix's order, each of which is wanted whole or in part.
    rows: list[Row]
    scripts: list[Script]
    #: The rows that were asked for by clause or by scenario, and not by their own name.
    in_part: frozenset[str] = frozenset()
    #: What `--rows` and `--scenario` take to select the same, if anything is in part.
    patterns: str = ""
    names: tuple[str, ...] = ()

    def of_rows(self, rows: Collection[str]) -> "Selection":
        return Selection(
            [row for row in self.rows if row.id in rows],
            [script for script in self.scripts if script.row in rows],
            self.in_part.intersection(rows),
            self.patterns,
            self.names,
        )


def select(
    suite: Suite, patterns: str | None, profile: str = "all", names: Sequence[str] = ()
) -> Selection:
    """`patterns` is a list such as `R03,E*,R19.a`, and `names` narrow that to some scenarios."""
    words = (patterns or "").replace(",", " ").split()
    clauses = {each for word in words if "." in word for each in _clauses(suite, word, profile)}
    plain = " ".join(word for word in words if "." not in word)
    whole = suite.select(patterns and plain, profile) if plain or not clauses else []
    ids = {row.id for row in whole}
    scripts = [
        script
        for row in suite.rows
        for script in suite.scripts_of(row)
        if row in ids or clauses.intersection(script.clauses)
    ]
    if profile == "quick":
        scripts, ids = [script for script in scripts if script.name in suite.quick], set()
        names = names or [script.name for script in scripts]
    if names:
        named = {script.name for name in names for script in _named(suite, name, scripts)}
        scripts, ids = [script for script in scripts if script.name in named], set()
    in_part = frozenset(script.row for script in scripts) - ids
    rows = [row for row in suite.rows.values() if row.id in ids | in_part]
    same = [*(row.id for row in whole if row in rows), *sorted(clauses)] if in_part else []
    return Selection(rows, scripts, in_part, ",".join(same), tuple(names))


def scenario_flag(name: str) -> str:
    """The words that select a scenario, for a shell."""
    return f"--scenario{'=' if name.startswith('-') else ' '}{shlex.quote(name)}"


def _clauses(suite: Suite, word: str, profile: str) -> set[str]:
    rows = suite.select(word.partition(".")[0] or "*", profile)
    known = [clause.id for row in rows for clause in row.clauses]
    matching = {each for each in known if fnmatch.fnmatchcase(each.upper(), word.upper())}
    if not matching:
        hint = f"there are {', '.join(known)}" if len(rows) == 1 else "see `assay rows --clauses`"
        raise InputError(f"unknown clause {word!r}; {hint}")
    covered = matching & {clause for each in suite.scripts.values() for clause in each.clauses}
    if not covered:
        raise InputError(f"--rows {word}: no scenario covers it yet")
    return covered


def _named(suite: Suite, name: str, among: Sequence[Script]) -> list[Script]:
    """A scenario, or the examples of an outline. Letter case counts only where it must."""
    scripts, written = suite.scripts.values(), suite.as_written(name)
    found = [each for each in scripts if written in (each.name, each.template)] or [
        each for each in scripts if _loose(name) in (_loose(each.name), _loose(each.template))
    ]
    if not found:
        raise InputError(f"unknown scenario {name!r}; {_suggestion(suite, name)}")
    if not (chosen := [each for each in found if each in among]):
        raise InputError(
            f"--scenario {name!r} is of {', '.join(found[0].clauses)}, "
            "which --rows or --profile leaves out"
        )
    return chosen


def _suggestion(suite: Suite, name: str) -> str:
    known = {_loose(n): n for each in suite.scripts.values() for n in (each.template, each.name)}
    holding = [each for each in known if _loose(name) in each] if name.strip() else []
    close = (holding or difflib.get_close_matches(_loose(name), known))[:3]
    if not close:
        return "give its name as its feature file or `assay show` has it"
    return "did you mean:" + "".join(f"\n  {known[each]}" for each in close)


def _loose(name: str) -> str:
    return " ".join(composed(name).casefold().split())

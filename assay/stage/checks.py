"""Comparisons, each of which is kept as evidence whether or not it holds."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any, NoReturn, TypeVar

import msgspec

from assay.common.errors import Contradicted, ControlFailed
from assay.common.text import shorten
from assay.evidence.model import Check
from assay.evidence.symptoms import Symptom

MAX_VALUE_CHARACTERS = 4000

T = TypeVar("T")


class Checks:
    """One that does not hold raises `Contradicted`, which is a FAIL in a Then. None of them waits.

    `what` names the check in the evidence, where an expected failure can cite it.
    """

    def __init__(self) -> None:
        self._made: list[Check] = []
        #: The names of checks that the stage makes on the way to what a step asks it for.
        self.look_ups: set[str] = set()
        #: Of the check that did not hold, if it was given one.
        self.symptom: Symptom | None = None

    @contextlib.contextmanager
    def seen_as(self, symptom: Symptom | None) -> Iterator[None]:
        """Says what the checks within require, in a form that `assay repro` can export."""
        try:
            yield
        except Contradicted:
            self.symptom = self.symptom or symptom
            raise

    def equal(self, what: str, expected: Any, observed: Any) -> None:
        """Raises `Contradicted` unless the two are equal."""
        self.that(what, expected == observed, expected, observed)

    def same_rows(
        self, what: str, expected: Mapping[str, Any], observed: Mapping[str, Any]
    ) -> None:
        """Like `equal`, but a contradiction shows only the rows that differ."""
        keys = [key for key in {**expected, **observed} if expected.get(key) != observed.get(key)]
        shown = keys or expected
        # Named, so that an expected failure of one row does not excuse another.
        named = f"{what} ({', '.join(keys)})" if keys else what
        self.equal(named, {k: expected.get(k) for k in shown}, {k: observed.get(k) for k in shown})

    def contains(self, what: str, expected: str, observed: str) -> None:
        """Raises `Contradicted` unless the expected text is a part of the observed one."""
        # Of a long text, the part that is kept must have what was found.
        found, shown = observed.find(expected), observed
        start = found - MAX_VALUE_CHARACTERS // 2
        if start > 0 and len(observed) > MAX_VALUE_CHARACTERS:
            # From a space on, since the end of a path would not be replaced in the evidence.
            space = observed.find(" ", start, found)
            shown = "…" + observed[found if space < 0 else space :]
        self.that(what, expected in observed, f"contains {expected}", shown)

    def that(self, what: str, holds: object, expected: Any, observed: Any) -> None:
        """Raises `Contradicted` unless `holds` is true. The other two are only recorded.

        Raises `TypeError` if `holds` is a function, an iterator or a collection with a False in it.
        """
        self._make(Check(what, _plain(expected), _plain(observed), _truth(what, holds)))

    def found(self, what: str, value: T | None) -> T:
        """Returns the value, or raises `Contradicted` if it is None or empty.

        It is recorded only if it fails, so a Then needs another check as well.
        """
        if not value:
            self._refuse(Check(what, "present", "absent", held=False))
        return value

    def control(self, what: str, holds: object, observed: Any = None) -> None:
        """A precondition of the verdict. Raises `ControlFailed`, and so gives UNKNOWN, if false."""
        held = _truth(what, holds)
        shown = held if observed is None else observed
        self._make(Check(what, True, _plain(shown), held, control=True))

    def take(self) -> tuple[Check, ...]:
        """For the runner: returns the checks made since it last asked, and forgets them."""
        made, self._made = tuple(self._made), []
        return made

    def _make(self, check: Check) -> None:
        if not check.held:
            self._refuse(check)
        self._made.append(check)

    def _refuse(self, check: Check) -> NoReturn:
        self._made.append(check)
        observed = shorten(repr(check.observed))
        if check.control:
            raise ControlFailed(f"the control '{check.what}' did not hold: observed {observed}")
        raise Contradicted(
            f"{check.what}: expected {shorten(repr(check.expected))}, observed {observed}"
        )


def _truth(what: str, holds: object) -> bool:
    """Python takes each of these for true, whatever it would have said."""
    some_false = isinstance(holds, list | tuple | set) and any(each is False for each in holds)
    if some_false or isinstance(holds, Iterator) or callable(holds):
        kind = type(holds).__name__
        raise TypeError(f"the check '{what}' was given a {kind}; an all() or a call is missing")
    return bool(holds)


def _plain(value: Any) -> Any:
    plain = msgspec.to_builtins(value, enc_hook=str, order="deterministic")
    return shorten(plain, MAX_VALUE_CHARACTERS) if isinstance(plain, str) else plain

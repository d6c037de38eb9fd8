"""An expectations file: the failures that are known, and accepted for now."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from assay.common.files import BUNDLE, Table
from assay.evidence.model import Failure, FailureKind, step_labels
from assay.suite.citations import unknown_scenario
from assay.suite.classes import Basis, Harm
from assay.suite.problems import Problems
from assay.suite.suite import Suite
from assay.suite.toml_file import TomlFile, require


class ExpectedFailure(Table, frozen=True):
    scenario: str
    step: str
    kind: FailureKind
    reason: str
    expires: date | None = None
    #: Empty means every version.
    versions: tuple[str, ...] = ()
    #: The check that does not hold, or what is waited for in vain. None means any of the step's.
    check: str | None = None
    basis: Basis | None = None
    harm: Harm | None = None
    #: Where the promise is made, the behaviour is documented, or the cause lies.
    source: str | None = None
    #: Names the runtime in which the target is an extension, if the fault is that runtime's.
    host: str | None = None

    def __post_init__(self) -> None:
        texts = {"reason": self.reason, "source": self.source, "host": self.host}
        require(**{key: text for key, text in texts.items() if text is not None})

    @property
    def failure(self) -> Failure:
        return Failure(self.kind, self.step, self.check)

    @property
    def sort(self) -> Literal["defect", "difference", "unclassed"]:
        if self.basis is None:
            return "unclassed"
        return "defect" if self.basis.is_defect else "difference"

    @property
    def class_in_words(self) -> str:
        """Such as "defect: data lost, broken promise"; nothing if nobody has classed it."""
        host = self.host and f"the fault of {self.host}"
        details = ", ".join(filter(None, [self.harm, self.basis, host]))
        return f"{self.sort}: {details}" if self.basis else details

    @property
    def in_words(self) -> str:
        said = [self.class_in_words, self.source and f"source: {self.source}"]
        return f"{self.reason} ({'; '.join(filter(None, said))})" if any(said) else self.reason

    @property
    def has_expired(self) -> bool:
        return self.expires is not None and self.expires < datetime.now(UTC).date()

    def applies_to(self, version: str | None) -> bool:
        return not self.versions or version in self.versions


class _ExpectationsFile(Table, frozen=True):
    failure: tuple[ExpectedFailure, ...] = ()


def read_failures(suite: Suite, path: Path, problems: Problems) -> tuple[ExpectedFailure, ...]:
    file = TomlFile(path, _ExpectationsFile, problems)
    failures = _as_written(suite, file)
    for index, key, wrong in _mistakes(suite, failures, problems):
        problems.add(f"{file.place(_stated(file)[index], key)}: {wrong}")
    if path.is_relative_to(BUNDLE / "matrix" / "targets"):
        # These are published under a runtime's name.
        for entry in _stated(file):
            for key in (key for key in ("basis", "harm", "source") if not getattr(entry, key)):
                problems.add(f"{file.place(entry)}: a shipped failure needs a `{key}`")
    return failures


def parse_failures(suite: Suite, text: str, path: Path) -> tuple[ExpectedFailure, ...]:
    """The entries, whether or not the suite has their scenarios. Raises InputError."""
    problems = Problems()
    file = TomlFile(path, _ExpectationsFile, problems, text)
    problems.raise_any()
    return _as_written(suite, file)


def check_failures(suite: Suite, failures: Sequence[ExpectedFailure], path: Path) -> None:
    """Raises InputError unless each entry fits the suite."""
    problems = Problems()
    for _, _, wrong in _mistakes(suite, failures, problems):
        problems.add(f"{path}: {wrong}")
    problems.raise_any()


def _stated(file: TomlFile[_ExpectationsFile]) -> tuple[ExpectedFailure, ...]:
    return file.content.failure if file.content else ()


def _as_written(suite: Suite, file: TomlFile[_ExpectationsFile]) -> tuple[ExpectedFailure, ...]:
    return tuple(
        replace(entry, scenario=suite.as_written(entry.scenario), step=suite.as_written(entry.step))
        for entry in _stated(file)
    )


def _mistakes(
    suite: Suite, failures: Sequence[ExpectedFailure], problems: Problems
) -> Iterator[tuple[int, str, str]]:
    """The index of an entry, its key, and what is wrong there."""
    listed: dict[str, set[str | None]] = {}
    for index, entry in enumerate(failures):
        if wrong := unknown_scenario(suite, entry.scenario, problems):
            yield index, "scenario", wrong
        if (script := suite.scripts.get(entry.scenario)) is None:
            continue
        if entry.step not in (labels := step_labels(script.steps)):
            hint = problems.hint(entry.step, labels)
            yield index, "step", f"{entry.scenario!r} has no step {entry.step!r}{hint}"
        # None stands for every version.
        earlier = listed.setdefault(entry.scenario, set())
        if earlier and not (entry.versions and earlier.isdisjoint([None, *entry.versions])):
            yield index, "scenario", f"{entry.scenario!r} is listed twice"
        earlier.update(entry.versions or [None])

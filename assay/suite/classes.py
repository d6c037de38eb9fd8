"""How an expected failure is classed: why it counts as one, and how much it harms."""

from enum import StrEnum
from typing import Self


class _Words(StrEnum):
    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        """In any letter case, and with hyphens for spaces."""
        words = " ".join(str(value).lower().replace("-", " ").replace("_", " ").split())
        return next((each for each in cls if each.value == words), None)


class Basis(_Words):
    BROKEN_PROMISE = "broken promise"
    PLAIN_SAFETY = "plain safety"
    DOCUMENTED = "documented behaviour"
    NEVER_PROMISED = "never promised"

    @property
    def is_defect(self) -> bool:
        return self in (Basis.BROKEN_PROMISE, Basis.PLAIN_SAFETY)


class Harm(_Words):
    """The worst comes first."""

    DATA_LOST = "data lost"
    AUTHORITY = "authority or secrets"
    WRONG_RESULT = "wrong result"
    MINOR = "minor"


def rank(basis: Basis | None, harm: Harm | None) -> tuple[int, int, int]:
    """Sorts defects by their harm, then what nobody has classed, and then differences."""
    group = 1 if basis is None else 0 if basis.is_defect else 2
    return group, [*Harm, None].index(harm), [*Basis, None].index(basis)

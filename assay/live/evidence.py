"""Live evidence, from which evidence/schema/live.schema.json is generated."""

from datetime import datetime
from typing import Literal

import msgspec

Answer = Literal["yes", "no", "unknown"]


class _Value(msgspec.Struct, frozen=True, rename="camel"):
    pass


class Ability(_Value, frozen=True):
    """What the listing states of one ability, and, apart from that, what was observed."""

    stated: Answer
    observed: Answer
    detail: str

    @property
    def is_unknown(self) -> bool:
        return self.observed == "unknown"

    @property
    def is_unexpected(self) -> bool:
        """It is missing though the listing does not say so, or there though the listing does."""
        return not self.is_unknown and (self.observed == "no") != (self.stated == "no")


class ContextLimit(_Value, frozen=True):
    """In tokens: the limit that the listing states, and the observed bounds. Null is unknown."""

    stated: int | None
    at_least: int | None
    at_most: int | None
    detail: str

    @property
    def is_unknown(self) -> bool:
        """A limit that a refusal names does not show that anything below it is read."""
        return self.at_least is None

    @property
    def is_unexpected(self) -> bool:
        stated = self.stated
        return stated is not None and not (self.at_least or 0) <= stated <= (self.at_most or stated)


class Findings(_Value, frozen=True):
    """A check that was not selected is null."""

    listed: Ability | None
    chat: Ability
    streaming: Ability | None
    tools: Ability | None
    images: Ability | None
    context: ContextLimit | None

    def by_name(self) -> dict[str, Ability | ContextLimit]:
        return {name: each for name, each in msgspec.structs.asdict(self).items() if each}


class LiveEvidence(_Value, frozen=True):
    """What one model of a real endpoint did at one time. It is no run, and qualifies nothing."""

    kind: Literal["live"]
    schema_version: Literal[1]
    harness: str
    base_url: str
    model: str
    answered_as: str | None
    listed_ids: tuple[str, ...] | None
    started_at: datetime
    finished_at: datetime
    requests: int
    findings: Findings

"""What the command hands to the process that runs the scenarios."""

import os
from pathlib import Path

import msgspec

from assay.contract.driver import Build
from assay.evidence.model import Identity

VARIABLE = "ASSAY_PLAN"


class Plan(msgspec.Struct, frozen=True):
    build: Build
    identity: Identity
    suite: str
    scenarios: tuple[str, ...]
    scratch: str
    #: The run's folder, into which artifacts go.
    out: str
    workers: int

    def save(self) -> Path:
        path = Path(self.scratch) / "plan.json"
        path.write_bytes(msgspec.json.encode(self))
        return path


def current_plan() -> Plan:
    """Named in the environment, because that is what pytest-xdist's workers inherit."""
    return msgspec.json.decode(Path(os.environ[VARIABLE]).read_bytes(), type=Plan)

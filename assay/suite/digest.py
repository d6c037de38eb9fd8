"""The digest that ties a record to everything that decided it, apart from the target."""

from pathlib import Path

import msgspec

from assay import digests
from assay.suite import Suite
from assay.suite.decisions import Decisions

HARNESS = Path(__file__).resolve().parent.parent


def row_digests(suite: Suite, decisions: Decisions) -> dict[str, str]:
    shared = [
        # The drivers are inside the harness. The report only shows verdicts.
        ("harness", digests.of_tree(HARNESS, leaving_out={"bundled", "report"})),
        ("steps", digests.of_tree(suite.steps_folder)),
    ]
    by_row = {}
    for row in suite.rows.values():
        scripts = suite.scripts_of(row.id)
        skips = [decisions.skip_for(script) for script in scripts]
        own = [
            ("row", digests.of_bytes(msgspec.json.encode(row))),
            ("scope", digests.of_bytes(msgspec.json.encode([s and s.reason for s in skips]))),
            *((path.name, digests.of_file(path)) for path in {script.path for script in scripts}),
        ]
        by_row[row.id] = digests.of_listing(shared + own)
    return by_row

"""`deputy init`: adds what a workflow needs to the user's settings, and changes nothing else."""

import difflib
import sys
import tomllib

from deputy.config import Config, Sources, editing
from deputy.errors import DeputyError
from deputy.system.files import replace_file
from deputy.system.output import printable


def init(sources: Sources, config: Config) -> bool:
    """Shows the change, asks, and says whether the file now has it."""
    path = sources.settings_file("global")
    before = editing.current_text(path)
    after = editing.edited_text(path, _additions(config, before))
    if after == before:
        print(f"{path} needs no change.")
        return True
    diff = difflib.unified_diff(
        before.splitlines(), after.splitlines(), str(path), str(path), lineterm=""
    )
    print(printable("\n".join(diff)))
    print("Write this? [y/N] ", end="", flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        print("Nothing was written.")
        return False
    if editing.current_text(path) != before:
        raise DeputyError(f"{path}: changed while you were deciding; run init again")
    replace_file(path, after.encode())
    return True


def _additions(config: Config, text: str) -> editing.Changes:
    if not config.models:
        raise DeputyError("there is no model yet: add a provider to models.toml first")
    wanted = {
        ("modelRoles", "default"): next(iter(config.models)),
        # Written out as they act when unset, so that there is a line to edit.
        ("modelRoles", "smol"): "@default",
        ("modelRoles", "slow"): "@default",
        ("workflow", "enabled"): True,
    }
    present = tomllib.loads(text)
    return {
        keys: value for keys, value in wanted.items() if keys[1] not in present.get(keys[0], {})
    }

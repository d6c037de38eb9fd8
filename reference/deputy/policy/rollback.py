"""Undoing a migration: only the values that it wrote, and only while they are untouched."""

import tomllib
from pathlib import Path

from deputy.config import editing
from deputy.config.migration import BACKUP, NEW, OLD, leaves, migrated_values
from deputy.errors import DeputyError
from deputy.system.files import replace_file


def roll_back(folder: Path) -> None:
    old, backup, new = folder / OLD, folder / BACKUP, folder / NEW
    if not backup.exists():
        raise DeputyError(f"{backup}: no such file, so there is no migration to roll back")
    if old.exists():
        raise DeputyError(f"{old}: has been edited since the migration; nothing was changed")
    owned, now = migrated_values(backup), dict(leaves(tomllib.loads(editing.current_text(new))))
    if edited := [".".join(keys) for keys, value in owned.items() if now.get(keys) != value]:
        raise DeputyError(f"{new}: edited since the migration: {', '.join(edited)}")
    rest = editing.edited_text(new, dict.fromkeys(owned))
    # The original comes back first, so that at no moment is a value in neither file.
    backup.rename(old)
    if now.keys() - owned.keys() or "#" in rest or new.is_symlink():
        replace_file(new, rest.encode())
    else:
        new.unlink(missing_ok=True)

"""Bringing a settings.json, as OMP once wrote them, over to config.toml."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from deputy.config.editing import save
from deputy.config.files import convert, read_text
from deputy.config.settings import Settings
from deputy.errors import DeputyError

OLD, BACKUP, NEW = "settings.json", "settings.json.bak", "config.toml"

Keys = tuple[str, ...]


def migrate(folder: Path, warn: Callable[[str], None] | None = None) -> None:
    old, backup = folder / OLD, folder / BACKUP
    if not old.exists() or (folder / NEW).exists():
        return
    if backup.exists():
        raise DeputyError(f"{backup}: is in the way of migrating {OLD}; move it elsewhere")
    values = migrated_values(old)
    save(folder / NEW, values)
    old.rename(backup)
    if warn and (unused := [keys[-1] for keys in values if keys[0] == "unrecognized"]):
        warn(f"{old}: migrated, but these are unknown or have a bad value: {', '.join(unused)}")


def migrated_values(path: Path) -> dict[Keys, Any]:
    """The values that a migration of this file owns. What is no setting is kept as JSON text."""
    try:
        old = convert(json.loads(read_text(path)), dict[str, Any], path)
    except json.JSONDecodeError as error:
        raise DeputyError(f"{path}: not valid JSON: {error}") from error
    values: dict[Keys, Any] = {}
    for keys, value in leaves(old):
        if keys == ("task", "isolation", "mode"):
            values.setdefault(("task", "isolation", "enabled"), value != "none")
        if _is_setting(keys, value):
            values[keys] = value
        else:
            values["unrecognized", ".".join(keys)] = json.dumps(value)
    return values


def leaves(table: dict[str, Any]) -> Iterator[tuple[Keys, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from (((key, *keys), leaf) for keys, leaf in leaves(value))
        else:
            yield (key,), value


def _is_setting(keys: Keys, value: Any) -> bool:
    if value is None:
        return False
    for key in reversed(keys):
        value = {key: value}
    try:
        convert(value, Settings, "")
    except DeputyError:
        return False
    return True

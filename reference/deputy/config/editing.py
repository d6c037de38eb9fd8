"""Changing a settings file while keeping its comments and layout."""

import contextlib
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from deputy.config.files import convert, read_toml
from deputy.config.settings import Settings
from deputy.errors import DeputyError
from deputy.system.files import replace_file

#: New values, by the keys that lead to each. None removes one.
Changes = Mapping[tuple[str, ...], Any]


def current_text(path: Path) -> str:
    if not path.exists():
        return ""
    convert(read_toml(path), Settings, path)
    # Decoded by hand, so that Windows line endings are kept.
    return re.sub("\r(?!\n)", "\n", path.read_bytes().decode("utf-8-sig"))


def edited_text(path: Path, changes: Changes) -> str:
    import tomlkit

    before = current_text(path)
    refusal = f"{path} was left as it is"
    wanted = tomllib.loads(before)
    try:
        for keys, value in changes.items():
            _change(wanted, keys, value, dict)
    except DeputyError as error:
        raise DeputyError(f"{refusal}: {error}") from error
    convert(wanted, Settings, refusal)
    # tomlkit may put a [header] among dotted keys, which moves them. So its text is read back.
    for new_table in (dict, tomlkit.inline_table):
        with contextlib.suppress(tomlkit.exceptions.TOMLKitError, ValueError):
            document = tomlkit.parse(before.replace("\r\n", "\n"))
            for keys, value in changes.items():
                _change(document, keys, value, new_table)
            if tomllib.loads(text := document.as_string()) == wanted:
                return text.replace("\n", "\r\n") if "\r\n" in before else text
    raise DeputyError(f"{refusal}: its layout cannot be kept, so make this change by hand")


def _change(table: Any, keys: Sequence[str], value: Any, new_table: Callable[[], Any]) -> None:
    key, *rest = keys
    old = table.get(key)
    if rest:
        if not isinstance(table.setdefault(key, new_table()), dict):
            raise DeputyError(f"{key} is not a table, so it has no {rest[0]}")
        _change(table[key], rest, value, new_table)
        if value is None and key in table and not table[key]:
            del table[key]
    elif value is None:
        del table[key]
    elif isinstance(old, list) and isinstance(value, list) and value[: len(old)] == old:
        # In place, to keep the comments between its items.
        old.extend(value[len(old) :])
    else:
        table[key] = value


def save(path: Path, changes: Changes) -> None:
    replace_file(path, edited_text(path, changes).encode())

"""Changing a settings file while keeping its comments and layout."""

import shutil
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from deputy.config.files import convert, read_toml
from deputy.config.settings import Settings

#: New values, by the keys that lead to each. None removes one.
Changes = Mapping[tuple[str, ...], Any]


def current_text(path: Path) -> str:
    if not path.exists():
        return ""
    convert(read_toml(path), Settings, path)
    # Decoded by hand, so that Windows line endings are kept.
    return path.read_bytes().decode("utf-8-sig")


def edited_text(path: Path, changes: Changes) -> str:
    import tomlkit

    before = current_text(path)
    document = tomlkit.parse(before.replace("\r\n", "\n"))
    for (*sections, key), value in changes.items():
        table: Any = document
        for section in sections:
            table = table.setdefault(section, {})
        if value is None:
            del table[key]
        else:
            table[key] = value
    text = document.as_string()
    convert(tomllib.loads(text), Settings, f"{path} was left as it is")
    return text.replace("\n", "\r\n") if "\r\n" in before else text


def replace_file(path: Path, text: str) -> None:
    # Resolved, so that a link into the user's dotfiles stays a link.
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(text.encode())
    if path.exists():
        shutil.copymode(path, partial)
    partial.replace(path)


def save(path: Path, changes: Changes) -> None:
    replace_file(path, edited_text(path, changes))

"""Reading one of a suite's TOML files past its mistakes, and naming the line of each."""

import re
import typing
from enum import EnumType
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from assay.common.errors import InputError
from assay.common.files import Table, parse_toml, read_text
from assay.suite.problems import Problems, nearest
from assay.suite.toml_lines import Keys, lines_of

T = TypeVar("T", bound=Table)

_fields = cache(msgspec.structs.fields)


class TomlFile(Generic[T]):
    """Its `content` is None if it cannot be read, and lacks each entry that is itself wrong."""

    def __init__(
        self, path: Path, shape: type[T], problems: Problems, text: str | None = None
    ) -> None:
        self.path = path
        self.content: T | None = None
        self._problems, self._text = problems, ""
        self._keys: dict[int, Keys] = {}
        before = len(problems)
        with problems.noting():
            self._text = read_text(path) if text is None else text
            self.content = self._table(self._parse(), shape, ())
        self._is_sound = len(problems) == before and self.content is not None

    def place(self, table: Table, *keys: str | int) -> str:
        """FILE:LINE of a table of `content`, or of what these keys lead to from there."""
        return self._place((*self._keys[id(table)], *keys))

    def note_if_unread(self) -> None:
        """For a file that defines names, so that their uses are not blamed for its mistakes."""
        if not self._is_sound:
            self._problems.note_unread(self.path, self._text)

    def _place(self, keys: Keys) -> str:
        while keys and keys not in self._lines:
            keys = keys[:-1]
        return f"{self.path}:{self._lines.get(keys, 1)}"

    @cached_property
    def _lines(self) -> dict[Keys, int]:
        return lines_of(self._text)

    def _parse(self) -> dict[str, Any]:
        try:
            return parse_toml(self._text, dict[str, Any], self.path)
        except InputError as error:
            if not (at := re.search(r"\(at (?:line (\d+), .*|end of document)\)$", str(error))):
                raise
            line = at[1] or self._text.rstrip().count("\n") + 1
            raise InputError(str(error).replace(f"{self.path}", f"{self.path}:{line}", 1)) from None

    def _table(self, stated: object, shape: type[Table], keys: Keys) -> Any:
        if not isinstance(stated, dict):
            return self._value(stated, shape, keys)
        fields = {each.name: each for each in _fields(shape)}
        values, meant = {}, set()
        for key, value in stated.items():
            if key in fields:
                values[key] = self._value(value, fields[key].type, (*keys, key))
            else:
                hint = self._problems.hint(key, fields)
                self._problems.add(f"{self._place((*keys, key))}: unknown field `{key}`{hint}")
                meant.add(hint and nearest(key, fields))
        missing = [name for name, each in fields.items() if each.required and name not in values]
        for name in (name for name in missing if name not in meant):
            self._problems.add(f"{self._place(keys)}: missing required field `{name}`")
        if missing or None in values.values() or (keys and meant):
            return None
        try:
            table = shape(**values)
        except ValueError as error:
            self._problems.add(f"{self._place(keys)}: {error}")
            return None
        self._keys[id(table)] = keys
        return table

    def _value(self, stated: object, shape: Any, keys: Keys) -> Any:
        """None if it is wrong. TOML has no such value of its own."""
        item = typing.get_args(shape)[0] if typing.get_origin(shape) is tuple else None
        if isinstance(stated, list) and isinstance(item, type) and issubclass(item, Table):
            tables = [self._table(each, item, (*keys, n)) for n, each in enumerate(stated)]
            return tuple(table for table in tables if table is not None)
        try:
            return msgspec.convert(stated, shape)
        except msgspec.ValidationError as error:
            choices = [each for each in typing.get_args(shape) if isinstance(each, str)]
            hint = self._problems.hint(stated, choices) if isinstance(stated, str) else ""
            for words in (each for each in typing.get_args(shape) if isinstance(each, EnumType)):
                hint = f"; it must be one of: {', '.join(words)}"
            name = next(key for key in reversed(keys) if isinstance(key, str))
            self._problems.add(f"{self._place(keys)}: `{name}`: {error}{hint}")
            return None


def require(**texts: str) -> None:
    """For a table's `__post_init__`."""
    for key, text in texts.items():
        if not text.strip():
            raise ValueError(f"`{key}` must not be blank")

"""Reading what users write, and writing what they must never see half of."""

import tomllib
from pathlib import Path
from typing import TypeVar

import msgspec

from assay.errors import InputError

T = TypeVar("T")

_PACKAGE = Path(__file__).resolve().parent
#: Holds matrix/, features/ and evidence/schema/: inside a wheel, or beside the package in a clone.
BUNDLE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


class Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A TOML table. A misspelt key is an error, never a silent default."""


def files_of(folder: Path, suffix: str, deep: bool = True) -> list[Path]:
    """The files with this suffix in any letter case, in order."""
    paths = folder.rglob("*") if deep else folder.glob("*")
    return sorted(path for path in paths if path.suffix.lower() == suffix and path.is_file())


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from error


def read_toml(path: Path, shape: type[T]) -> T:
    return parse_toml(read_text(path), shape, path)


def parse_toml(text: str, shape: type[T], path: Path) -> T:
    try:
        return msgspec.convert(tomllib.loads(text), shape)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}") from error
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {error}") from error


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        # The error of a full disk names no file.
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)

"""Installing published npm packages into the user's cache, and finding what they load."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs
from filelock import FileLock

from assay import digests
from assay.errors import InputError
from assay.files import write_atomically

EXACT_VERSION = re.compile(r"\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?")
FLAGS = ("--omit=optional", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error")


@dataclass(frozen=True)
class Installed:
    folder: Path
    #: None once the package's files have been edited.
    integrity: str | None


def cache_folder() -> Path:
    return Path(os.environ.get("ASSAY_CACHE") or platformdirs.user_cache_path("assay")).resolve()


def install(package: str, version: str, companions: Sequence[str] = ()) -> Installed:
    if not EXACT_VERSION.fullmatch(version):
        raise InputError(f"unknown version {version!r}: give an exact one, such as 1.2.3")
    prefix = cache_folder() / f"{package.lstrip('@').replace('/', '-')}-{version}"
    folder = prefix / "node_modules" / package
    # Written last, so that an interrupted install is started again.
    stamp = prefix / "installed.sha256"
    lockfile = prefix / "package-lock.json"
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{prefix}.lock"):
            if not all(path.exists() for path in (stamp, lockfile, folder)):
                _run_npm(prefix, folder, [f"{package}@{version}", *companions])
                write_atomically(stamp, digests.of_tree(folder).encode())
    except OSError as error:
        remedy = "set ASSAY_CACHE to a folder that can be written"
        raise InputError(f"{prefix.parent}: {error.strerror}; {remedy}") from error
    locked = _read_json(lockfile)["packages"][f"node_modules/{package}"]
    untouched = stamp.read_text() == digests.of_tree(folder)
    return Installed(folder, locked.get("integrity") if untouched else None)


def manifest(package: Path) -> dict[str, Any]:
    return _read_json(package / "package.json")


def dependencies(package: Path) -> dict[str, Path]:
    """Each installed package that this one can load, by `name@version`, as Node would find it."""
    found: dict[Path, str] = {package: ""}
    waiting = [package]
    while waiting:
        folder = waiting.pop()
        described = manifest(folder)
        kinds = ("dependencies", "optionalDependencies", "peerDependencies")
        for name in (name for kind in kinds for name in described.get(kind, {})):
            places = (above / "node_modules" / name for above in (folder, *folder.parents))
            place = next((each.resolve() for each in places if each.is_dir()), None)
            if place and place not in found:
                label = f"{name}@{manifest(place).get('version')}"
                while label in found.values():
                    label += "+"
                found[place] = label
                waiting.append(place)
    return {label: place for place, label in found.items() if label}


def _run_npm(prefix: Path, folder: Path, specs: list[str]) -> None:
    npm = shutil.which("npm")
    if npm is None:
        raise InputError(f"npm is needed to install {specs[0]} and is not on PATH; install Node.js")
    print(f"Installing {specs[0]} (first use only) ...", file=sys.stderr, flush=True)
    shutil.rmtree(prefix, ignore_errors=True)
    write_atomically(prefix / "package.json", b'{"private": true}\n')
    cause = _failure_of([npm, "install", "--package-lock", "--save-exact", *FLAGS, *specs], prefix)
    if cause or not folder.is_dir():
        shutil.rmtree(prefix)
        raise InputError(f"npm could not install {specs[0]}: {cause or 'it installed nothing'}")


def _failure_of(command: list[str], cwd: Path) -> str | None:
    try:
        done = subprocess.run(
            command,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        return f"{command[0]}: {error.strerror}"
    if not done.returncode:
        return None
    lines = [line.removeprefix("npm error").strip() for line in done.stderr.splitlines()]
    return " ".join(list(filter(None, lines))[:2]) or f"it exited with code {done.returncode}"


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {error}") from error

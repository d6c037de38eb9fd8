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

import msgspec
import platformdirs
from filelock import FileLock

from assay import digests
from assay.contract.driver import Build
from assay.errors import CannotDrive, InputError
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


def find_node(target: str, oldest: tuple[int, int]) -> tuple[str, str]:
    """The program itself and its version. What is on PATH may be a shim that needs a real home."""
    needed = f"{target} needs Node {'.'.join(map(str, oldest))} or newer"
    node = shutil.which("node")
    if node is None:
        raise InputError(f"{needed}, and there is none on PATH")
    question = "process.version + ' ' + process.execPath"
    said = subprocess.run([node, "-p", question], capture_output=True, text=True).stdout
    found = re.fullmatch(r"(v(\d+)\.(\d+)\S*) (.+)\n", said)
    if found is None or (int(found[2]), int(found[3])) < oldest:
        state = f"is {found[1]}" if found else "does not run"
        raise InputError(f"{needed}, and {node} {state}; put a newer one first on PATH")
    return found[4], found[1]


def check_published(installed: Installed, spec: str, pinned: str | None) -> None:
    if installed.integrity and pinned not in (None, installed.integrity):
        raise InputError(f"{installed.folder}: is not the {spec} that was published")


def locate(build: Build, program: Path) -> Build:
    package = next((each for each in program.parents if (each / "package.json").exists()), None)
    # A compiled build is one file, and a package.json above it is somebody else's.
    if package is None or program.suffix not in (".js", ".mjs", ".ts"):
        return msgspec.structs.replace(build, parts={"package": str(program)})
    loaded = {label: str(folder) for label, folder in dependencies(package).items()}
    parts = {"package": str(package)} | loaded
    return msgspec.structs.replace(build, parts=parts, version=manifest(package).get("version"))


def copy_package(build: Build, folder: Path, *leaving_out: str) -> Path:
    """Copies the build's own package, with links to its dependencies."""
    original = Path(build.parts["package"])
    if not original.is_dir():
        raise CannotDrive("a compiled build cannot be copied and edited")
    package = folder / "package"
    ignore = shutil.ignore_patterns("node_modules", ".git", *leaving_out)
    shutil.copytree(original, package, ignore=ignore)
    for label, dependency in build.parts.items():
        link = package / "node_modules" / label.rpartition("@")[0]
        if "@" in label[1:] and not link.exists():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(dependency)
    return package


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

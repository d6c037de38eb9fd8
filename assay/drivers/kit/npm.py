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

from assay.common import digests
from assay.common.errors import CannotDrive, InputError
from assay.common.versions import version_key
from assay.contract import Build
from assay.drivers.kit import locks
from assay.drivers.kit.installs import Prefix, find_npm
from assay.drivers.kit.locks import Lock

EXACT_VERSION = re.compile(r"\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?")


@dataclass(frozen=True)
class Installed:
    folder: Path
    #: None once a file of the package or of a dependency has been edited.
    integrity: str | None


class _Tags(msgspec.Struct):
    latest: str


class _Listing(msgspec.Struct):
    versions: list[str]
    tags: _Tags = msgspec.field(name="dist-tags")


def cache_folder() -> Path:
    return Path(os.environ.get("ASSAY_CACHE") or platformdirs.user_cache_path("assay")).resolve()


def check_version(version: str) -> None:
    if not EXACT_VERSION.fullmatch(version):
        raise InputError(
            f"unknown version {version!r}: give an exact one, such as 1.2.3, or latest"
        )


def install(package: str, version: str, companions: Sequence[str] = ()) -> Installed:
    """From the shipped lock of these packages, else from the run's, else as npm resolves them."""
    check_version(version)
    specs = [f"{package}@{version}", *companions]
    wanted = {name: exact for name, _, exact in (spec.rpartition("@") for spec in specs)}
    cache, ledger = cache_folder(), locks.current_ledger()

    def prefix_for(source: object) -> Prefix:
        # Named after its source, so that no install is taken for that of another lock.
        mark = digests.of_bytes(msgspec.json.encode(source))[:16]
        name = f"{package.lstrip('@').replace('/', '-')}-{version}-{mark}"
        return Prefix(cache / name, package, version)

    shipped = locks.first_for(wanted, locks.shipped())
    lock, prefix = shipped or locks.first_for(wanted, ledger.given), prefix_for(specs)
    try:
        cache.mkdir(parents=True, exist_ok=True)
        if lock is None:
            lock = _resolved(prefix, specs)
        # The machine that resolved a lock has it installed already.
        elif shipped or not prefix.is_complete or _resolved(prefix, specs) != lock:
            prefix = prefix_for(lock)
            _install_locked(prefix, lock)
    except OSError as error:
        remedy = "set ASSAY_CACHE to a folder that can be written"
        raise InputError(f"{cache}: {error.strerror}; {remedy}") from error
    if lock and not shipped:
        ledger.used.append(lock)
    locked = _read_json(prefix.lockfile)["packages"][f"node_modules/{package}"]
    return Installed(prefix.folder, locked.get("integrity") if prefix.is_untouched else None)


def releases(package: str) -> list[str]:
    """Up to the one that npm calls latest, without previews."""
    command = [find_npm(package), "view", package, "versions", "dist-tags", "--json"]
    done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
    try:
        listed = msgspec.json.decode(done.stdout, type=_Listing)
    except msgspec.DecodeError as error:
        said = " ".join(done.stderr.decode(errors="replace").split())[:300]
        raise InputError(
            f"npm could not list the releases of {package}: {said or error}"
        ) from error
    latest = listed.tags.latest
    final = (v for v in listed.versions if "-" not in v and version_key(v) < version_key(latest))
    return [*sorted(final, key=version_key), latest]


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
    """Hashes of different kinds say nothing of each other, and some registries have only SHA-1."""
    if installed.integrity is None:
        raise InputError(
            f"{installed.folder}: has been edited since {spec} was installed; delete the folder "
            "that holds its node_modules, or give your own build as --command"
        )
    found, expected = (
        dict(each.partition("-")[::2] for each in (text or "").split())
        for text in (installed.integrity, pinned)
    )
    if any(found[kind] != expected[kind] for kind in found.keys() & expected.keys()):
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


def _resolved(prefix: Prefix, specs: list[str]) -> Lock | None:
    """Installs whatever npm picks today, and gives the lock of it."""
    with FileLock(f"{prefix.path}.lock"):
        if not prefix.is_complete:
            empty = {"package.json": b'{"private": true}\n'}
            prefix.fill(empty, ["install", "--save-exact", *specs])
            prefix.seal()
    try:
        return locks.from_npm(_read_json(prefix.lockfile))
    except ValueError as error:
        print(f"{specs[0]} cannot be locked: {error}", file=sys.stderr)
        return None


def _install_locked(prefix: Prefix, lock: Lock) -> None:
    with FileLock(f"{prefix.path}.lock"):
        if not prefix.is_complete:
            prefix.fill(lock.npm_files(), ["ci"])
            _check_aliases(prefix, lock)
            prefix.seal()


def _check_aliases(prefix: Prefix, lock: Lock) -> None:
    """Or a lock could put any package of the registry in the place of a dependency."""
    for alias, name in sorted(lock.aliases()):
        manifests = (manifest(prefix.path / place) for place in lock.packages)
        specs = (str(each.get("dependencies", {}).get(alias)) for each in manifests)
        if not any(spec.startswith(f"npm:{name}@") for spec in specs):
            shutil.rmtree(prefix.path)
            raise InputError(f"the lock puts {name} in place of {alias}, which no package asks for")


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {error}") from error

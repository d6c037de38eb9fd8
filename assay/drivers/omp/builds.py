"""Getting OMP: the published package on Bun, or the user's own build."""

import os
import platform
import shutil
import sys
from pathlib import Path

from assay.common.files import BUNDLE, Table, read_toml
from assay.contract import Build, TargetRequest
from assay.contract.site import Copy
from assay.drivers.kit import npm

PACKAGE = "@oh-my-pi/pi-coding-agent"
PROGRAM = "dist/cli.js"
MACHINES = ("linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64")


class Pins(Table, frozen=True):
    default: str
    bun: str
    integrity: dict[str, str]


def pins() -> Pins:
    return read_toml(BUNDLE / "matrix" / "targets" / "omp" / "pins.toml", Pins)


def releases() -> list[str]:
    return npm.releases(PACKAGE)


def obtain(request: TargetRequest) -> Build:
    pinned = pins()
    if request.command:
        # Last on PATH, so that a build which starts with `env bun` gets the user's Bun if any.
        bun = shutil.which("bun") or _install_bun(pinned.bun)
        path = os.pathsep.join([os.environ.get("PATH", os.defpath), str(Path(bun).parent)])
        return Build(request.name, (str(request.command),), {"PATH": path})
    version = request.version or pinned.default
    installed = npm.install(PACKAGE, version, [f"{natives_package(_machine())}@{version}"])
    npm.check_published(installed, f"{PACKAGE}@{version}", pinned.integrity.get(version))
    bun = _install_bun(pinned.bun)
    launch = Build(
        request.name,
        argv=(bun, str(installed.folder / PROGRAM)),
        env={"PATH": os.pathsep.join([str(Path(bun).parent), os.environ.get("PATH", os.defpath)])},
        interpreter=f"Bun {pinned.bun}",
        integrity=installed.integrity,
    )
    return npm.locate(launch, installed.folder / PROGRAM)


def copy_build(build: Build, folder: Path) -> Copy:
    package = npm.copy_package(build, folder, "types", "examples")
    entry = package / npm.manifest(package)["bin"]["omp"]
    # Extensions import the package's source, whichever entry point is run.
    return Copy(entry, package, entry, package / "src" / "index.ts")


def natives_package(machine: str) -> str:
    return f"@oh-my-pi/pi-natives-{machine}"


def bun_package(machine: str) -> str:
    return f"@oven/bun-{machine.replace('arm64', 'aarch64')}"


def _install_bun(version: str) -> str:
    return str(npm.install(bun_package(_machine()), version).folder / "bin" / "bun")


def _machine() -> str:
    return f"{sys.platform}-{'arm64' if platform.machine() in ('arm64', 'aarch64') else 'x64'}"

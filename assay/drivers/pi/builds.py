"""Getting pi-subagents and Pi: the published packages on the user's Node, or the user's own."""

import shlex
from pathlib import Path

from assay.common.errors import CannotDrive
from assay.common.files import BUNDLE, Table, read_toml
from assay.contract import Build, TargetRequest
from assay.contract.site import Copy
from assay.drivers.kit import npm

PACKAGE = "pi-subagents"
HOST = "@earendil-works/pi-coding-agent"
ENTRY = "bundle/index.js"
OLDEST_NODE = (22, 19)


class Pins(Table, frozen=True):
    default: str
    pi: str
    integrity: dict[str, str]


def pins() -> Pins:
    return read_toml(BUNDLE / "matrix" / "targets" / PACKAGE / "pins.toml", Pins)


def releases() -> list[str]:
    return npm.releases(PACKAGE)


def obtain(request: TargetRequest) -> Build:
    if request.command:
        return Build(request.name, (str(request.command),))
    node, node_version = npm.find_node(PACKAGE, OLDEST_NODE)
    pinned = pins()
    version = request.version or pinned.default
    installed = npm.install(PACKAGE, version, [f"{HOST}@{pinned.pi}"])
    npm.check_published(installed, f"{PACKAGE}@{version}", pinned.integrity.get(version))
    host = installed.folder.parent / HOST
    launch = Build(
        request.name,
        argv=(node, str(host / npm.manifest(host)["bin"]["pi"])),
        interpreter=f"Node {node_version}",
        integrity=installed.integrity,
    )
    # Pi is a peer dependency, and so one of the parts.
    return npm.locate(launch, installed.folder / ENTRY)


def host_folder(build: Build) -> Path:
    """Pi's package, as the build's own package would import it."""
    for label, folder in build.parts.items():
        if label.startswith(f"{HOST}@"):
            return Path(folder)
    raise CannotDrive(f"{HOST} cannot be imported from the build's package")


def copy_build(build: Build, folder: Path) -> Copy:
    package = npm.copy_package(build, folder, "docs", "*.d.ts", "*.map")
    host = host_folder(build)
    pi = shlex.quote(str(host / npm.manifest(host)["bin"]["pi"]))
    command = folder / "run-pi"
    command.write_text(f'#!/bin/sh\nexec node {pi} -e "$(dirname "$0")/package" "$@"\n')
    command.chmod(0o755)
    return Copy(command, package, package / ENTRY, package / "runner-peer-preload.mjs")

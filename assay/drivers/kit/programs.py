"""Getting a runtime that npm has as a compiled program, in a package for each kind of machine."""

import platform
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from assay.common.errors import InputError
from assay.common.files import BUNDLE, Table, read_toml
from assay.contract import Build, TargetRequest
from assay.drivers.kit import npm

MACHINES = ("linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64")
_PROCESSORS = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}


class Pins(Table, frozen=True):
    default: str
    locked: tuple[str, ...]

    def describe(self, package: str) -> str:
        others = ", ".join(version for version in self.locked if version != self.default)
        return f"npm {package} {self.default} (or {others})"


def pins_of(target: str) -> Pins:
    return read_toml(BUNDLE / "matrix" / "targets" / target / "pins.toml", Pins)


def this_machine(spec: str) -> str:
    """One of `MACHINES`. Raises `InputError` on any other."""
    processor = platform.machine().lower()
    machine = f"{sys.platform}-{_PROCESSORS.get(processor, processor)}"
    if machine not in MACHINES:
        raise InputError(
            f"{spec} has no build for {machine}, only for {', '.join(MACHINES)}; "
            "give one of your own as --command"
        )
    return machine


@dataclass(frozen=True)
class Program:
    target: str
    #: What users install. It only finds the package of their machine.
    package: str
    #: For a release and a machine, the name and the version of the package with the program.
    native: Callable[[str, str], tuple[str, str]]
    #: Where in that package the program is.
    pattern: str

    def describe(self) -> str:
        return pins_of(self.target).describe(self.package)

    def releases(self) -> list[str]:
        return npm.releases(self.package)

    def obtain(self, request: TargetRequest) -> Build:
        if request.command:
            return Build(request.name, (str(request.command),))
        version = request.version or pins_of(self.target).default
        npm.check_version(version)
        spec = f"{self.package}@{version}"
        machine = this_machine(spec)
        installed = npm.install(*self.native(version, machine))
        npm.check_published(installed, spec, None)
        program = next(filter(Path.is_file, sorted(installed.folder.glob(self.pattern))), None)
        if program is None:
            raise InputError(f"{spec} has no program for {machine}; try another release")
        build = Build(request.name, (str(program),), integrity=installed.integrity)
        return self.locate(build, program)

    def locate(self, build: Build, program: Path) -> Build:
        """In npm's package, the manifest above the program has the version."""
        folder = next((each for each in program.parents if (each / "package.json").exists()), None)
        described = npm.manifest(folder) if folder else {}
        for machine in MACHINES:
            version = str(described.get("version")).removesuffix(f"-{machine}")
            if self.native(version, machine) == (described.get("name"), described.get("version")):
                parts = {"package": str(folder)}
                return msgspec.structs.replace(build, parts=parts, version=version)
        return msgspec.structs.replace(build, parts={"package": str(program)})


def is_before(build: Build, release: str) -> bool:
    """A build of no known version is taken to be recent."""
    return build.version is not None and _numbers(build.version) < _numbers(release)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]

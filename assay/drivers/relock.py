"""`make locks`: resolves each pinned target afresh, and writes its matrix/targets/*/locks.json."""

import json
import sys
import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from assay.common.files import BUNDLE, write_atomically
from assay.drivers.claude_code import driver as claude_code
from assay.drivers.codex import driver as codex
from assay.drivers.gemini_cli import builds as gemini
from assay.drivers.kit import locks
from assay.drivers.kit.installs import FLAGS, failure_of, find_npm
from assay.drivers.kit.locks import Lock
from assay.drivers.kit.programs import MACHINES, Program, pins_of
from assay.drivers.omp import builds as omp
from assay.drivers.opencode import driver as opencode
from assay.drivers.pi import builds as pi
from assay.evidence.model import encode


def of_omp() -> list[Lock]:
    pins = omp.pins()
    found = [_resolve({}, dict.fromkeys(map(omp.bun_package, omp.MACHINES), pins.bun))]
    for version, integrity in pins.integrity.items():
        natives = dict.fromkeys(map(omp.natives_package, omp.MACHINES), version)
        found.append(_pinned(_resolve({omp.PACKAGE: version}, natives), omp.PACKAGE, integrity))
    return found


def of_pi() -> list[Lock]:
    pins = pi.pins()
    # Pi alone is what the example driver installs.
    found = [_resolve({pi.HOST: pins.pi}, {})]
    for version, integrity in pins.integrity.items():
        lock = _resolve({pi.PACKAGE: version, pi.HOST: pins.pi}, {})
        found.append(_pinned(lock, pi.PACKAGE, integrity))
    return found


def of_program(program: Program) -> list[Lock]:
    found = []
    for version in pins_of(program.target).locked:
        builds = [program.native(version, machine) for machine in MACHINES]
        # A lock holds one version of a package, and Codex has a version for each machine.
        groups = [builds] if len(dict(builds)) == len(builds) else [[each] for each in builds]
        found += [_resolve({}, dict(group)) for group in groups]
    return found


def of_gemini() -> list[Lock]:
    natives = dict.fromkeys(map(gemini.native_package, MACHINES), gemini.PTY_VERSION)
    return [
        _resolve({gemini.PACKAGE: version, gemini.PTY: gemini.PTY_VERSION}, natives)
        for version in pins_of(gemini.TARGET).locked
    ]


def _resolve(wanted: Mapping[str, str], native: Mapping[str, str]) -> Lock:
    names = ", ".join(f"{name}@{version}" for name, version in (wanted or native).items())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        described = {"dependencies": wanted, "optionalDependencies": native}
        (folder / "package.json").write_bytes(encode(described))
        if cause := failure_of([find_npm(names), "install", "--package-lock-only", *FLAGS], folder):
            raise SystemExit(f"npm could not resolve {names}: {cause}")
        lock = locks.from_npm(json.loads((folder / "package-lock.json").read_bytes()))
    for place, package in lock.packages.items():
        if not (package.integrity or "").startswith("sha512-"):
            print(f"{place} {package.version}: this registry has no SHA-512 of it")
    return lock


def _pinned(lock: Lock, package: str, integrity: str) -> Lock:
    if lock.packages[f"node_modules/{package}"].integrity != integrity:
        raise SystemExit(f"{package}@{lock.wanted[package]}: its integrity is not the pinned one")
    return lock


if __name__ == "__main__":
    resolvers: dict[str, Callable[[], list[Lock]]] = {
        "omp": of_omp,
        "pi-subagents": of_pi,
        gemini.TARGET: of_gemini,
    }
    for program in (claude_code.PROGRAM, codex.PROGRAM, opencode.PROGRAM):
        resolvers[program.target] = partial(of_program, program)
    for target in sys.argv[1:] or resolvers:
        path = BUNDLE / "matrix" / "targets" / target / "locks.json"
        write_atomically(path, encode(resolvers[target]()))

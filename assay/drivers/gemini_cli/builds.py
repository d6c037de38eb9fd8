"""Getting Gemini CLI, a bundle for Node, with the addon that gives its shell a terminal."""

from assay.common.errors import InputError
from assay.contract import Build, TargetRequest
from assay.drivers.kit import npm, programs

TARGET, PACKAGE = "gemini-cli", "@google/gemini-cli"
PTY, PTY_VERSION = "@lydell/node-pty", "1.1.0"
OLDEST_NODE = (20, 0)


def native_package(machine: str) -> str:
    return f"{PTY}-{machine}"


def describe() -> str:
    return programs.pins_of(TARGET).describe(PACKAGE)


def releases() -> list[str]:
    return npm.releases(PACKAGE)


def obtain(request: TargetRequest) -> Build:
    if request.command:
        return Build(request.name, (str(request.command),))
    version = request.version or programs.pins_of(TARGET).default
    spec = f"{PACKAGE}@{version}"
    addon = (PTY, native_package(programs.this_machine(spec)))
    node, node_version = npm.find_node(PACKAGE, OLDEST_NODE)
    installed = npm.install(PACKAGE, version, [f"{each}@{PTY_VERSION}" for each in addon])
    npm.check_published(installed, spec, None)
    program = installed.folder / npm.manifest(installed.folder).get("bin", {}).get("gemini", "")
    if not program.is_file():
        raise InputError(f"{spec} has no program; try another release")
    build = Build(
        request.name,
        (node, str(program)),
        interpreter=f"Node {node_version}",
        integrity=installed.integrity,
    )
    return npm.locate(build, program)

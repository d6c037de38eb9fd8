"""What the runtimes are given alike: the probe, extensions and the plain tools."""

import dataclasses
import json
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from assay.common.errors import CannotDrive, CommandRefused
from assay.contract import Site
from assay.contract.actions import Assignment, Read, Shell, Write
from assay.drivers.kit import hook_probe
from assay.evidence.model import Launch
from assay.provider import ToolCall
from assay.sandbox import PipeProcess


def probe_variables(site: Site) -> dict[str, str]:
    if not site.world.probe:
        return {}
    return {"ASSAY_PROBE": json.dumps(_orders(site))}


def hook_command(site: Site, **on_the_wire: str) -> str:
    """The probe as a command. `on_the_wire` has the tools that its hooks know by another name."""
    orders = json.dumps(_orders(site) | {"on_the_wire": on_the_wire})
    return shlex.join([sys.executable, "-P", hook_probe.__file__, orders])


def _orders(site: Site) -> dict[str, object]:
    assert site.world.probe
    return dataclasses.asdict(site.world.probe) | {"log": str(site.sandbox.log.path)}


def extensions(site: Site, probe_path: Path, package: Path) -> list[str]:
    """Those for the command line. Once the probe is in a package, that copy is the one."""
    probe, own = site.world.probe, package if package.exists() else probe_path
    return [*site.build.extensions, *([str(own)] if probe and probe.by_flag else [])]


def plain_call(action: Read | Write | Shell) -> ToolCall:
    match action:
        case Read(path):
            return ToolCall("read", {"path": path})
        case Write(path, content):
            return ToolCall("write", {"path": path, "content": content})
        case Shell(command):
            return ToolCall("bash", {"command": command})


def refuse_options(route: str, assignment: Assignment, *taken: str) -> None:
    """Raises `CannotDrive` if an assignment has more than a name, an agent, a text and these."""
    plain = Assignment(assignment.name, assignment.agent, assignment.text)
    for option, value in vars(assignment).items():
        if option not in taken and value != getattr(plain, option):
            raise CannotDrive(f"{route} cannot be given an assignment's {option}")


def working_directory(site: Site) -> Path:
    return site.sandbox.repo / site.world.folder


def launch_of(site: Site, mode: str) -> Launch:
    return Launch(mode, None, str(working_directory(site)))


def run_command(
    site: Site, argv: Sequence[str], env: Mapping[str, str], may_fail: bool = False
) -> PipeProcess:
    """Runs one of the runtime's own commands to its end."""
    process = site.sandbox.launch(PipeProcess, argv, env, launch_of(site, "command"))
    process.ask_to_exit()
    if process.finished().exit_code and not may_fail:
        raise CommandRefused(f"`{' '.join(argv[len(site.build.argv) :][:2])}` {process.ending}")
    return process


def standard_error(site: Site) -> str:
    return "\n".join(each.artifacts().get("stderr.txt", "") for each in site.sandbox.processes)

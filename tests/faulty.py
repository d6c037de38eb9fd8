"""Copies of the reference with a planted fault."""

import shlex
import shutil
import sys

from assay.suite import load_suite
from assay.suite.faults import installed_folder, load_faults


def deputy_with(folder, scenario=None, edit=None):
    """Plants the first fault of a scenario, or a (file, old, new), and returns a command."""
    shutil.copytree(installed_folder("deputy"), folder / "deputy")
    if scenario:
        fault = next(each for each in load_faults(load_suite()) if each.scenario == scenario)
        edit = fault.file, fault.old, fault.new
    if edit:
        file, old, new = edit
        assert old in (folder / file).read_text()
        (folder / file).write_text((folder / file).read_text().replace(old, new))
    start = shlex.join([f"PYTHONPATH={folder}", sys.executable, "-P", "-m", "deputy"])
    (command := folder / "run").write_text(f'#!/bin/sh\nexec env {start} "$@"\n')
    command.chmod(0o755)
    return command

"""Finds the agent files in a folder, and the runtimes that they are for."""

from collections.abc import Iterator
from dataclasses import dataclass
from os.path import realpath
from pathlib import Path

from assay.common.errors import InputError
from assay.common.files import files_of
from assay.common.headers import read_document
from assay.common.registry import target_names
from assay.common.structured import why_unreadable
from assay.contract.inspection import BaseInspector
from assay.drivers import driver_for

#: Its packages need no manifest.
DEFAULT_TARGET = "reference"
MAX_AGENTS = 1000
_NOT_AGENTS = ("readme", "claude", "agents", "changelog", "license", "contributing", "index")


@dataclass(frozen=True)
class Subject:
    """What one runtime would take from the folder. It may be a project and a package at once."""

    folder: Path
    target: str
    is_project: bool
    is_package: bool
    #: Each agent file, and whether it is the package's.
    files: dict[Path, bool]
    #: Whether nothing in the folder or on the command line names the runtime.
    is_guess: bool = False


def find(folder: Path, target: str | None = None) -> list[Subject]:
    """Raises `InputError`, with what was looked for, if there is no agent file."""
    if not folder.is_dir():
        raise InputError(f"{folder}: {'is not a' if folder.exists() else 'no such'} folder")
    inspectors = {target: inspector_of(target)} if target else dict(_inspectors())
    root = folder.resolve()
    marked = {name for name, each in _inspectors() if each.is_package(root)}
    if not marked and (root / "agents").is_dir() and (why := why_unreadable(root / "package.json")):
        raise InputError(f"{folder / 'package.json'}: {why}")
    # In a project, agents/ may be another runtime's package.
    if target and not (marked and any(_of_project(root, inspectors[target]))):
        marked.add(target)
    found = [_subject(root, name, each, name in marked) for name, each in inspectors.items()]
    if not (marked or any(each.files for each in found)):
        found = [_subject(root, DEFAULT_TARGET, inspectors[DEFAULT_TARGET], True, is_guess=True)]
    if subjects := [each for each in found if each.files]:
        return subjects
    places = (
        f"{name}: {each.project_folder}/agents/*{each.agent_suffix}"
        + (f", or agents/*.md beside {each.package_mark}" if each.package_mark else "")
        for name, each in inspectors.items()
    )
    raise InputError(
        "\n  ".join([f"{folder}: has no agent files. Looked for, by target:", *places])
    )


def find_again(subject: Subject) -> Subject:
    inspector = inspector_of(subject.target)
    return _subject(subject.folder, subject.target, inspector, subject.is_package)


def inspector_of(target: str) -> BaseInspector:
    if not (driver := driver_for(target)).can("inspector"):
        raise InputError(f"--target {target}: its driver has no `inspector`, which check needs")
    return driver.inspector


def _inspectors() -> Iterator[tuple[str, BaseInspector]]:
    for name in target_names():
        if (driver := driver_for(name)).can("inspector"):
            yield name, driver.inspector


def _subject(
    root: Path, target: str, inspector: BaseInspector, may_be_package: bool, is_guess: bool = False
) -> Subject:
    places = inspector.package_agents(root) if may_be_package else []
    # A manifest that lists the files of agents/ one by one may have missed a new one.
    places += [root / "agents"] * any(p.parent == root / "agents" and p.is_file() for p in places)
    of_package = list(_files(root, places, inspector))
    of_project = list(_of_project(root, inspector))
    is_marked = inspector.is_package(root)
    # Such a project keeps its files in agents/, and links to them.
    if not is_marked and {*map(realpath, of_package)} <= {*map(realpath, of_project)}:
        of_package = []
    files = dict.fromkeys(of_package, True) | dict.fromkeys(of_project, False)
    if len(files) > MAX_AGENTS:
        raise InputError(f"{root}: has {len(files)} agent files, over the limit of {MAX_AGENTS}")
    is_project = (root / inspector.project_folder).is_dir()
    return Subject(root, target, is_project, is_marked or bool(of_package), files, is_guess)


def _of_project(root: Path, inspector: BaseInspector) -> Iterator[Path]:
    return _files(root, inspector.project_agents(root), inspector)


def _files(root: Path, places: list[Path], inspector: BaseInspector) -> Iterator[Path]:
    for place in places:
        if ".." in place.parts or not place.is_relative_to(root):
            raise InputError(f"{root}: its manifest names agents outside the folder, in {place}")
        if not place.is_dir():
            yield from [place] if place.suffix.lower() == inspector.agent_suffix else []
            continue
        irregular: list[str] = []
        found = files_of(place, inspector.agent_suffix, complain=irregular.append)
        yield from (path for path in found if _is_meant_as_agent(path, path.parent == place))
        yield from (Path(problem.rpartition(": is not")[0]) for problem in irregular)


def _is_meant_as_agent(path: Path, at_the_top: bool) -> bool:
    """Notes and skills lie among agents too. At the top, a file that is neither is a broken one."""
    if path.name.lower().endswith(".chain.md") or path.name == "SKILL.md":
        return False
    if at_the_top and path.stem.lower() not in _NOT_AGENTS:
        return True
    try:
        return any(map(read_document(path).get, ("name", "mode")))
    except InputError:
        return at_the_top

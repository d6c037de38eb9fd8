"""Options that several commands share."""

import argparse
import dataclasses
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from assay.common.errors import InputError
from assay.contract import TargetRequest
from assay.drivers import driver_for
from assay.suite import PROFILES
from assay.targets.contents import is_searched, located
from assay.targets.releases import exact
from assay.targets.wrappers import refuse_lost_paths

MAX_DEFAULT_CORES = 4


def add_rows(parser: argparse.ArgumentParser, clauses: bool = False) -> None:
    example, kinds = ("R03,E*,R19.a", "rows and clauses") if clauses else ("R03,E*", "rows")
    parser.add_argument("--rows", metavar=example, help=f"only these {kinds}")
    parser.add_argument("--profile", choices=PROFILES, default="all", type=str.lower)


def add_selection(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--selection", metavar="NAME", help="one that assay.toml names")


def add_suite(parser: argparse.ArgumentParser) -> None:
    about = "add your own rows, features and steps"
    parser.add_argument(
        "--suite", metavar="DIR", type=Path, action="append", default=[], help=about
    )


def add_target(parser: argparse.ArgumentParser) -> None:
    about = "see `assay targets`"
    parser.add_argument("--target", default="reference", metavar="NAME[@VERSION]", help=about)


def add_build(parser: argparse.ArgumentParser, extensions: bool = True) -> None:
    add = parser.add_argument
    add("--command", metavar="PATH", help="your own build, in place of the published one")
    if extensions:
        about = "load this too"
        add("--extension", metavar="DIR", type=Path, action="append", default=[], help=about)
    about = "a settings file of the runtime; may be given again"
    add("--config", metavar="FILE", type=Path, action="append", default=[], help=about)
    about = "a path or pattern that is no part of the package; may be given again"
    add("--exclude", metavar="PATH", action="append", default=[], help=about)


def add_scope(parser: argparse.ArgumentParser) -> None:
    about = "replaces the shipped scope decisions"
    parser.add_argument("--scope", metavar="FILE", type=Path, help=about)


def add_decisions(parser: argparse.ArgumentParser) -> None:
    add_scope(parser)
    about = "replaces the shipped expected failures"
    parser.add_argument("--expect", metavar="FILE", type=Path, help=about)


def add_signature(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--key", metavar="FILE", type=Path, help="a public key that must have signed the run")
    add("--attestation", metavar="FILE", type=Path, help="default: RUN.intoto.json")


def add_workers(parser: argparse.ArgumentParser) -> None:
    # A scenario spends about a third of its time waiting, as for a limit to pass.
    default = min(os.cpu_count() or 1, MAX_DEFAULT_CORES) * 3 // 2
    parser.add_argument(
        "-n", dest="workers", metavar="N", type=positive, default=default, help="run N at a time"
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def named_target(text: str) -> tuple[str, str | None]:
    name, at, version = text.partition("@")
    if at and not version:
        raise InputError(f"--target {text}: a version must follow the @")
    return name.lower(), version or None


def exact_target(text: str) -> tuple[str, str | None]:
    name, version = named_target(text)
    return name, version and exact(name, version)


def target_request(arguments: argparse.Namespace, name: str, version: str | None) -> TargetRequest:
    for extension in arguments.extension:
        if not extension.is_dir():
            raise InputError(f"--extension {extension}: no such folder")
        if not driver_for(name).declares.takes_packages:
            raise InputError(f"--extension {extension}: {name} takes no package of agents")
    return package_request(arguments, name, version, arguments.extension)


def package_request(
    arguments: argparse.Namespace,
    name: str,
    version: str | None,
    folders: Sequence[Path],
    outputs: Sequence[Path] = (),
) -> TargetRequest:
    """Takes whichever of --command, --config, --exclude, --scope and --expect the command has.

    `outputs` are the places that it is about to write to.
    """
    given = vars(arguments)
    for config in (configs := given.get("config") or []):
        if not config.is_file():
            cause = "is not a regular file" if config.exists() else "no such file"
            raise InputError(f"--config {config}: {cause}")
    command = None if given.get("command") is None else _executable(given["command"])
    extensions = tuple(folder.resolve() for folder in folders)
    excluded = [path for each in given.get("exclude") or [] for path in _matches(each, extensions)]
    decisions = filter(None, [given.get("scope"), given.get("expect")])
    request = TargetRequest(
        name,
        version and exact(name, version),
        command,
        extensions,
        configs=tuple(config.absolute() for config in configs),
        left_out=tuple(excluded),
    )
    return leaving_out(request, [*decisions, *given.get("decision_files", ()), *outputs])


def leaving_out(request: TargetRequest, files: Sequence[Path]) -> TargetRequest:
    """Adds files and folders of assay's own, on both sides of any link."""
    forms = (form for path in files for form in (located(path), path.resolve()))
    return dataclasses.replace(request, left_out=(*request.left_out, *forms))


def _matches(pattern: str, packages: Sequence[Path]) -> list[Path]:
    if not pattern:
        raise InputError("--exclude: the path is empty")
    named, wild = located(pattern), not set(pattern).isdisjoint("*?[")
    if not wild and any(is_searched(named, each) for each in packages):
        raise InputError(f"exclude {pattern}: a runtime looks there, so it is part of the package")
    path = Path(pattern)
    try:
        found = Path(path.anchor).glob(str(path.relative_to(path.anchor))) if wild else ()
        return [named, *map(located, found)]
    except ValueError as error:
        raise InputError(f"exclude {pattern}: {error}") from error


def _executable(command: str) -> Path:
    path = Path(command if Path(command).is_file() else shutil.which(command) or command)
    if not path.is_file():
        raise InputError(f"--command {command}: no such file")
    if not os.access(path, os.X_OK):
        raise InputError(f"--command {command}: not executable")
    refuse_lost_paths(path)
    return path.absolute()

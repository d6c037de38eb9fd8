import argparse

from assay.cli.output import one_line, say
from assay.common.errors import InputError
from assay.common.registry import target_names
from assay.drivers import driver_for
from assay.targets.releases import releases_of


def configure(parser: argparse.ArgumentParser) -> None:
    about = "list this target's published releases, the latest last"
    parser.add_argument("--releases", metavar="NAME", type=str.lower, help=about)


def execute(arguments: argparse.Namespace) -> int:
    if arguments.releases is not None:
        say("\n".join(releases_of(arguments.releases)))
        return 0
    width = max(map(len, target_names())) + 2
    for name in target_names():
        say(f"{name:<{width}}{one_line(_describe(name))}")
    return 0


def _describe(name: str) -> str:
    try:
        return driver_for(name).describe()
    except InputError as error:
        return f"broken: {error}"

import argparse

from assay.cli import options
from assay.cli.output import say
from assay.suite import load_suite
from assay.suite.lint import lint


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_suite(parser)


def execute(arguments: argparse.Namespace) -> int:
    suite = load_suite(added=arguments.suite)
    lint(suite)
    say(f"{len(suite.rows)} rows and {len(suite.scripts)} scenarios fit together.")
    return 0

import argparse

from assay.cli.output import say
from assay.drivers import DRIVERS


def configure(parser: argparse.ArgumentParser) -> None:
    pass


def execute(arguments: argparse.Namespace) -> int:
    for name, driver in DRIVERS.items():
        say(f"{name:<12}{driver.describe()}")
    return 0

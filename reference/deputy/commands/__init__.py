"""The slash commands that every mode has."""

from collections.abc import Callable
from functools import partial

from deputy.commands import children, sessions
from deputy.extensions import Command
from deputy.runtime import Runtime
from deputy.session import Session


def install(runtime: Runtime) -> None:
    def on_the_runtime(run: Callable[[Runtime, str], object], _: Session, rest: str) -> object:
        return run(runtime, rest)

    for name, description, run in (*sessions.COMMANDS, *children.COMMANDS):
        runtime.built_in_commands.append(Command(name, description, partial(on_the_runtime, run)))

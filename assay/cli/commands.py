"""The `assay` command. Each subcommand is a module with `configure` and `execute`."""

import argparse
import importlib
import io
import signal
import sys
import traceback
from types import FrameType

from assay import __version__
from assay.common.errors import EvidenceError, InputError
from assay.common.text import printable

COMMANDS = {
    "check": "start each of your own agents, and see whether it does what its file says",
    "run": "qualify a target, and write its evidence and a report",
    "gate": "decide whether a run is good enough to release on",
    "report": "write the report of one or more runs",
    "show": "explain one row of a run, and how to repeat it",
    "repro": "write a failed scenario as a script and a bug report, which need no assay",
    "bisect": "find the two releases between which a scenario changes",
    "diff": "list the scenarios that regressed, were fixed or lost coverage between two runs",
    "expect": "write or update an expectations file from a run",
    "lock": "write down what npm installs for a target, so that shards install the same",
    "merge": "join the shards of a run",
    "verify": "check that a run is as it was written",
    "attest": "sign a run as an in-toto statement",
    "init": "write assay.toml, and a GitHub workflow that checks the agents",
    "live": "check a real OpenAI-compatible endpoint, with requests that it may bill",
    "rows": "list the matrix",
    "steps": "list the sentences that a scenario can use, each with an example",
    "targets": "list the targets",
    "selfcheck": "show that each clause catches its planted fault",
    "explore": "run generated scenarios for a while, and shrink those that fail",
    "smoke": "try a driver, and say which of its abilities is broken",
    "lint": "check that rows, features, steps and faults fit together",
}
LAUNCHING = ("check", "run", "bisect", "explore", "selfcheck", "smoke")
#: These take the assay.toml of the current folder. `check` takes that of the folder it is given.
WITH_SETTINGS = (
    "run",
    "gate",
    "report",
    "expect",
    "lock",
    "rows",
    "steps",
    "selfcheck",
    "explore",
    "smoke",
    "lint",
)


class _LastCounts(argparse.Action):
    """The usual action, but it tells of a value that it drops, since some flags do add up."""

    _earlier: object = None

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        if self._earlier not in (None, values):
            dropped = printable(f"{option_string} {self._earlier}")
            print(f"assay: warning: {dropped} is ignored; only the last counts", file=sys.stderr)
        self._earlier = values
        setattr(namespace, self.dest, values)
        # A flag wins over assay.toml even if it only repeats the default.
        vars(namespace).setdefault("flags_given", set()).add(self.dest)


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(
        prog="assay", description="An acceptance matrix for the subagents of coding agents."
    )
    parser.add_argument("--version", action="version", version=f"assay {__version__}")
    # Before the command is imported, which on another system may itself fail.
    if sys.platform != "linux" and argv[:1] and argv[0] in LAUNCHING:
        return _stop(
            f"`{argv[0]}` starts runtimes, which assay can do only on Linux, and this is "
            f"{sys.platform}. The same goes for {', '.join(c for c in LAUNCHING if c != argv[0])}. "
            "Use a Linux container or virtual machine.",
            2,
        )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        # Only the chosen one is imported, since some bring pytest and aiohttp with them.
        if argv[:1] == [name]:
            module = importlib.import_module(f"assay.cli.{name}")
            command.register("action", None, _LastCounts)
            module.configure(command)
            if name in (*WITH_SETTINGS, "check"):
                command.add_argument("--no-settings", action="store_true", help="ignore assay.toml")
            command.set_defaults(execute=module.execute)
    arguments = parser.parse_args(argv)
    signal.signal(signal.SIGTERM, _interrupt)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if argv[0] in WITH_SETTINGS:
            arguments = importlib.import_module("assay.cli.settings").applied(arguments)
        return int(arguments.execute(arguments))
    except InputError as error:
        return _stop(str(error), 2)
    except EvidenceError as error:
        return _stop(str(error), 3)
    except BrokenPipeError:
        return 3
    except OSError as error:
        return _stop(f"{error.filename or 'error'}: {error.strerror or error}", 3)
    except SystemExit as error:
        # From a user's driver. Its code would pass for a verdict.
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return _stop(f"{frame.filename}:{frame.lineno}: raised {error!r} before any verdict", 2)
    except KeyboardInterrupt:
        return _stop("interrupted before it finished", 3)


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise KeyboardInterrupt


def _stop(message: str, code: int) -> int:
    print(f"assay: {printable(message)}", file=sys.stderr)
    return code

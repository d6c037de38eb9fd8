"""The command line. Like the SDK, it puts the runtime and the policy layer together."""

from deputy.cli.startup import loading

with loading():
    import argparse
    import asyncio
    import re
    import signal
    import sys
    from pathlib import Path

    from deputy import __version__
    from deputy.cli import chat, tasks
    from deputy.config import Sources, default_root
    from deputy.errors import DeputyError
    from deputy.system.output import printable

ROLE_FLAGS = {"model": "default", "smol": "smol", "slow": "slow", "plan": "plan"}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="deputy",
        description="A coding agent with subagents.",
        epilog="commands:\n" + "".join(f"  {n:<10}{t.__doc__}\n" for n, t in tasks.TASKS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("words", nargs="*", metavar="PROMPT | COMMAND", help="a first prompt, or a command below")
    add("-p", "--print", action="store_true", help="answer the prompt and exit")
    add("-c", "--continue", dest="resume", action="store_true", help="resume the latest session")
    add("--mode", choices=["text", "json", "rpc"], default="text", help="the form of the output")
    for flag, role in ROLE_FLAGS.items():
        add(f"--{flag}", metavar="SELECTOR", help=f"the {role} role")
    add("--tools", metavar="A,B", help="the only tools, for children too")
    add("--profile", metavar="NAME", help="use ~/.deputy/profiles/NAME in place of ~/.deputy")
    add("--config", action="append", type=Path, default=[], metavar="FILE", help="more settings")
    add(
        "-e", "--extension", action="append", type=Path, default=[], metavar="DIR", help="a package"
    )
    add("--version", action="version", version=f"deputy/{__version__}")
    return parser


def _sources(arguments: argparse.Namespace) -> Sources:
    if arguments.profile and not re.fullmatch(r"\w[\w.-]*", arguments.profile):
        raise DeputyError(f"--profile {arguments.profile}: use letters, digits, '.', '-' and '_'")
    given = {role: getattr(arguments, flag) for flag, role in ROLE_FLAGS.items()}
    return Sources(
        cwd=Path.cwd(),
        root=default_root(),
        profile=arguments.profile,
        overlays=tuple(arguments.config),
        packages=tuple(arguments.extension),
        flags={"modelRoles": {role: selector for role, selector in given.items() if selector}},
    )


def main(argv: list[str] | None = None) -> int:
    arguments = _parser().parse_intermixed_args(argv)
    name, *rest = arguments.words or [""]
    try:
        sources = _sources(arguments)
        if name in tasks.TASKS and not arguments.print:
            return tasks.TASKS[name](tasks.Call(sources, rest, arguments.mode == "json"))
        return asyncio.run(chat.run(arguments, sources))
    except (DeputyError, OSError) as error:
        print(f"deputy: {printable(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except asyncio.CancelledError:
        return 128 + signal.SIGTERM

"""The command line. It alone puts the runtime and the policy layer together."""

import argparse
import asyncio
import json
import signal
import sys
from pathlib import Path

from deputy import __version__, policy
from deputy.config import Sources
from deputy.errors import DeputyError
from deputy.extensions import Extensions
from deputy.modes import oneshot, printable, rpc
from deputy.runtime import Runtime, warn


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="deputy", description="A coding agent with subagents.")
    add = parser.add_argument
    add("prompt", nargs="*", help="the first prompt")
    add("-p", "--print", action="store_true", help="answer the prompt and exit")
    add("--mode", choices=["text", "json", "rpc"], default="text", help="the form of the output")
    add("--model", help="the model of the default role")
    add("--profile", metavar="NAME", help="use ~/.deputy/profiles/NAME in place of ~/.deputy")
    add("--config", action="append", type=Path, default=[], metavar="FILE", help="more settings")
    add("-e", "--extension", action="append", type=Path, default=[], metavar="DIR")
    add("--journal", action="store_true", help="print the workflow's journal as JSON and exit")
    add("--version", action="version", version=f"deputy/{__version__}")
    return parser


def main(argv: list[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    sources = Sources(
        cwd=Path.cwd(),
        home=Path.home(),
        profile=arguments.profile,
        overlays=tuple(arguments.config),
        packages=tuple(arguments.extension),
        flags={"modelRoles": {"default": arguments.model}} if arguments.model else {},
    )
    try:
        if arguments.journal:
            print(json.dumps(policy.Journal(sources.user_dir).latest()))
            return 0
        return asyncio.run(_run(arguments, sources))
    except (DeputyError, OSError) as error:
        print(f"deputy: {printable(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except asyncio.CancelledError:
        return 128 + signal.SIGTERM


async def _run(arguments: argparse.Namespace, sources: Sources) -> int:
    prompt = " ".join(arguments.prompt)
    mode = _mode(arguments, prompt)
    config = sources.load(warn)
    extensions = Extensions()
    policy.register(extensions, sources, config)
    for package in sources.packages:
        extensions.load(package)
    runtime = Runtime(sources, config, extensions, mode)
    if task := asyncio.current_task():
        for ending in (signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(ending, task.cancel)
    if mode == "rpc":
        return await rpc.run(runtime)
    if mode == "print":
        return await oneshot.run(runtime, prompt, as_json=arguments.mode == "json")
    from deputy.modes import terminal

    return await terminal.run(runtime, prompt)


def _mode(arguments: argparse.Namespace, prompt: str) -> str:
    if arguments.mode == "rpc":
        return "rpc"
    if arguments.print or arguments.mode == "json":
        if not prompt:
            raise DeputyError("print mode needs a prompt")
        return "print"
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise DeputyError("there is no terminal: use --print or --mode rpc")
    return "terminal"

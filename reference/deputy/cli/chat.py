"""Starting a session in the mode that the arguments ask for."""

import argparse
import asyncio
import signal
import sys
from pathlib import Path

from deputy import commands
from deputy.config import Sources
from deputy.config.settings import entries
from deputy.errors import DeputyError
from deputy.modes import oneshot, rpc
from deputy.policy import Policy
from deputy.runtime import Runtime
from deputy.transcript import sessions_folder


async def run(arguments: argparse.Namespace, sources: Sources) -> int:
    prompt = " ".join(arguments.words)
    mode = _mode(arguments, prompt)
    runtime = Runtime(sources, mode, resume=_latest_session(sources) if arguments.resume else None)
    if arguments.tools is not None:
        runtime.toolbox.permits = lambda tool: tool.name in entries(arguments.tools)
    commands.install(runtime)
    runtime.plugins.append(Policy(runtime).register)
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


def _latest_session(sources: Sources) -> Path:
    saved = list(sessions_folder(sources.user_dir, sources.cwd).glob("*.jsonl"))
    if not saved:
        raise DeputyError(f"there is no session to continue in {sources.cwd}")
    return max(saved, key=lambda path: path.stat().st_mtime_ns)

"""Slow work on files and with Git, which must not hold the event loop up."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


async def to_its_end(step: Callable[..., T], *arguments: Any) -> T:
    """Runs it in a thread. A cancellation takes effect only when it is through."""
    thread = asyncio.get_running_loop().run_in_executor(None, step, *arguments)
    try:
        return await asyncio.shield(thread)
    finally:
        await asyncio.wait([thread])

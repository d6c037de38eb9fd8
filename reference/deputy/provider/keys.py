"""Turning a provider's configured key into the headers of a request."""

import asyncio
import os
import subprocess

from deputy.config.models import Provider
from deputy.errors import DeputyError
from deputy.system.output import keep_secret

COMMAND_SECONDS = 30
EMPTY = {
    "$": "the variable of its apiKey is not set",
    "!": "the command of its apiKey failed or printed nothing",
}


class Keys:
    """A credential store, which several sessions may share."""

    def __init__(self) -> None:
        self._given: dict[str, str] = {}
        self._printed: dict[str, str] = {}
        # Children start together, and a key command may well ask the user for something.
        self._one_at_a_time = asyncio.Lock()

    def set(self, provider: str, key: str) -> None:
        """Uses this key from now on, in place of the configured one."""
        self._given[provider] = keep_secret(key)

    async def headers_for(self, name: str, provider: Provider) -> dict[str, str]:
        headers = {
            header: _sendable(await self._value(text), f"The {header} header of {name}")
            for header, text in provider.headers.items()
        }
        if provider.auth == "none":
            return headers
        key = self._given.get(name) or await self._value(provider.api_key or "")
        if not key:
            cause = EMPTY.get((provider.api_key or "")[:1], 'give it an apiKey, or auth = "none"')
            raise DeputyError(f"{name} has no credentials: {cause}.")
        return headers | {"authorization": f"Bearer {_sendable(key, f'The key of {name}')}"}

    async def _value(self, text: str) -> str:
        if text.startswith("$"):
            return os.environ.get(text[1:], "")
        if not text.startswith("!"):
            return text
        async with self._one_at_a_time:
            if not self._printed.get(text):
                self._printed[text] = keep_secret(await asyncio.to_thread(_run, text[1:]))
        return self._printed[text]


def _sendable(value: str, what: str) -> str:
    if not (value.isascii() and value.isprintable()):
        raise DeputyError(f"{what} must be one line of ASCII text.")
    return value


def _run(command: str) -> str:
    try:
        return subprocess.check_output(
            command,
            shell=True,
            errors="replace",
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=COMMAND_SECONDS,
        ).strip()
    except subprocess.SubprocessError:
        return ""

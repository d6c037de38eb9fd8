"""What a provider says when it refuses, and what follows from that."""

import contextlib
import email.utils
import json
import re
import time

import httpx

from deputy.errors import DeputyError
from deputy.system.output import redact

MAX_CHARACTERS = 1000
#: No two servers say it alike.
_OVERFLOW = re.compile(
    r"context.(length|size|window)|(prompt|input) is too long|maximum (prompt|model) length"
    r"|input token count.*exceeds|exceeded model token limit",
    re.IGNORECASE,
)


class ProviderError(DeputyError):
    def __init__(
        self, message: str, passing: bool = True, wait_seconds: float = 0, overflow: bool = False
    ) -> None:
        super().__init__(message)
        #: Whether the same request might work a little later.
        self.passing = passing and not overflow
        #: How long the provider has asked to be left alone.
        self.wait_seconds = wait_seconds
        self.overflow = overflow


def of_response(provider: str, response: httpx.Response, body: str) -> ProviderError:
    status = response.status_code
    said: object = body
    with contextlib.suppress(ValueError):
        said = json.loads(body)
    return ProviderError(
        f"{provider}: HTTP {status}: {_words(said)}",
        status in (408, 429) or response.is_server_error,
        _wait_seconds(response.headers.get("retry-after", "")),
        status != 429 and bool(_OVERFLOW.search(body)),
    )


def of_stream(said: object) -> ProviderError:
    overflow = bool(_OVERFLOW.search(str(said)))
    return ProviderError(f"the stream reported: {_words(said)}", overflow=overflow)


def _words(said: object) -> str:
    """The message inside an error's JSON, or else all of it."""
    match said:
        case [inner] | {"error": dict(inner)}:
            return _words(inner)
        case {"message": str(text)} | {"error": str(text)} | {"detail": str(text)} if text:
            return _words(text)
    return redact(said if isinstance(said, str) else json.dumps(said))[:MAX_CHARACTERS]


def _wait_seconds(asked: str) -> float:
    """`Retry-After` is a number of seconds, or a date."""
    with contextlib.suppress(ValueError):
        return float(asked)
    date = email.utils.parsedate_tz(asked)
    return email.utils.mktime_tz(date) - time.time() if date else 0

"""A reply as it goes over HTTP, in the protocol of its request."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from assay.provider.exchange import Exchange
from assay.provider.protocols import faults
from assay.provider.protocols.choice import CODECS, as_sent
from assay.provider.reply import Answer, Housekeeping, ModelList, Reply

_JSON = {"content-type": "application/json"}


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]
    pieces: Iterable[str]
    #: Whether the connection drops after the last piece.
    drops: bool = False


def response_to(exchange: Exchange, reply: Reply) -> Response:
    protocol, codec = exchange.protocol, CODECS[exchange.protocol]
    if isinstance(reply, Answer):
        headers = {"content-type": "text/event-stream"} if exchange.streams else _JSON
        write = faults.streamed if exchange.streams else faults.whole
        drops = reply.is_cut and not reply.cut_quietly
        return Response(200, headers, write(protocol, reply, exchange.raw), drops)
    if isinstance(reply, ModelList):
        return Response(200, _JSON, [json.dumps(codec.document_from_listing(reply))])
    if isinstance(reply, Housekeeping):
        return Response(200, _JSON, [json.dumps(reply.document)])
    refusal = as_sent(protocol, reply)
    document = json.dumps(codec.document_from_refusal(refusal))
    return Response(refusal.status, {**_JSON, **refusal.headers}, [document])

"""The scripted model provider: a real Chat Completions server on loopback."""

from assay.provider.exchange import Exchange, ExchangeState, Message
from assay.provider.reply import Answer, Hold, Listing, Refusal, Reply, ToolCall, Usage
from assay.provider.server import Provider

__all__ = [
    "Answer",
    "Exchange",
    "ExchangeState",
    "Hold",
    "Listing",
    "Message",
    "Provider",
    "Refusal",
    "Reply",
    "ToolCall",
    "Usage",
]

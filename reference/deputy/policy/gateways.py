"""What gateways have really said about their models."""

from deputy.config import Config

UNKNOWN = "unknown"


def gateway_report(config: Config) -> list[dict[str, object]]:
    return [
        {
            "model": f"{provider}/{entry.id}",
            "format": entry.api or UNKNOWN,
            "contextWindow": entry.context_window or UNKNOWN,
            "images": UNKNOWN if entry.input is None else "image" in entry.input,
            "tools": UNKNOWN if entry.supports_tools is None else entry.supports_tools,
            # A gateway chooses its own names; none of them shows what really answers.
            "backend": UNKNOWN,
        }
        for provider, entries in config.listings.items()
        for entry in entries
    ]

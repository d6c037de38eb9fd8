"""A small coding agent with subagents, for any OpenAI-compatible server."""

__version__ = "0.1.0"

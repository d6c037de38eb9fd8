"""The driver of Gemini CLI."""

from assay.drivers.gemini_cli.driver import GeminiDriver

__all__ = ["GeminiDriver"]

"""The driver of Codex."""

from assay.drivers.codex.driver import CodexDriver

__all__ = ["CodexDriver"]

"""The driver of opencode."""

from assay.drivers.opencode.driver import OpencodeDriver

__all__ = ["OpencodeDriver"]

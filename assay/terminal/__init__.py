"""Run a program in a pseudo-terminal and read its screen as a user would see it."""

from assay.terminal.emulator import Emulator
from assay.terminal.pty import Terminal

__all__ = ["Emulator", "Terminal"]

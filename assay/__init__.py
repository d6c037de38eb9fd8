"""An acceptance matrix for the subagents of coding agents."""

__version__ = "0.1.0"

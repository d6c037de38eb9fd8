"""Subagents: admitting an assignment, running it, and settling its result."""

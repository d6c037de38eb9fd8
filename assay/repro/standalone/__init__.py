"""Copied into each reproduction, and so on Python's standard library alone."""

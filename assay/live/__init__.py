"""A smoke test of a real endpoint. It qualifies no target, and its evidence is never a run."""

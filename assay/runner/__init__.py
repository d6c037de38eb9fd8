"""Running scenarios, and turning what happened into a run."""

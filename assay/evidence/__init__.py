"""Evidence: its format, and how a run is written and read."""

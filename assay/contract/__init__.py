"""The neutral words in which steps and drivers talk. Nothing here belongs to one runtime."""

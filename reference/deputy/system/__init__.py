"""Files, programs and output: what deputy does to the machine, done with care."""

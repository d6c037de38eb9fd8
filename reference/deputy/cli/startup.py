"""Loading the program quickly. This tunes the whole process, so the SDK leaves it out."""

import contextlib
import gc
import sys
from collections.abc import Iterator

# Python's default of 700 spends longer looking for garbage than a short session takes to run.
ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


@contextlib.contextmanager
def loading() -> Iterator[None]:
    """For the imports at the start, whose objects last as long as the process."""
    # httpx would load its own command line, with click, rich and pygments. It does without when
    # that import fails, and None makes it fail.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    yield
    # No collection need look at these again. Otherwise the last one is most of the time to exit.
    gc.freeze()

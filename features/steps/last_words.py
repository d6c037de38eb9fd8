"""What is left of a child that was stopped."""

import re
from pathlib import Path

from assay.steps import Stage, then


@then('the result of {agent:child} holds "{text}", or names a file that does')
def words_are_within_reach(stage: Stage, agent: str | None, text: str) -> None:
    """Searches the result, and each file of the sandbox that it names by its whole path."""
    child = stage.child(agent)
    told = stage.result(child).text
    stage.check.control("the child had said it", child.requests[-1].mentions(text))
    named = (Path(each.rstrip(".,")) for each in re.findall(r"/[^\s`'\"<>\])]+", told))
    files = (each for each in named if each.is_relative_to(stage.sandbox.root) and each.is_file())
    is_kept = text in told or any(text.encode() in each.read_bytes() for each in files)
    stage.check.that("what the parent is told", is_kept, "those words, or their place", told)

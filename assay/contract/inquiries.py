"""How the scripted model comes to know what its runtime does not tell it unasked."""

import re
from dataclasses import dataclass

from assay.provider import ToolCall

#: What the user says once a child has ended, where that does not wake its parent.
NEWS = "Is there any news of the children?"


@dataclass(frozen=True)
class Inquiry(ToolCall):
    """Returned by `fit` in place of a reply's calls. The next request gets that reply again."""


def id_told(child: str, child_id: str) -> str:
    """The words in which a user gives the model a child's id."""
    return f"The id of {child} is {child_id}."


def ids_told(prompt: str) -> dict[str, str]:
    """By id, the children that a prompt names in those words."""
    return {found[2]: found[1] for found in re.finditer(r"The id of (\w+) is (\S+)\.", prompt)}

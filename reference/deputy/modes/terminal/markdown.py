"""A reply's Markdown, as it streams in."""

import io
import re

from markdown_it import MarkdownIt
from prompt_toolkit.application import get_app

from deputy.system.output import printable

_FENCE = re.compile(r"^ {0,3}(```|~~~)", re.MULTILINE)
# HTML stays text: rich would leave it out.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


def split_finished(text: str) -> tuple[str, str]:
    """The blocks that no later text can change, and the rest."""
    ends = (gap.end() for gap in reversed(list(re.finditer(r"\n\n(?=\S)", text))))
    end = next((each for each in ends if len(_FENCE.findall(text[:each])) % 2 == 0), 0)
    return text[:end], text[end:]


def rendered(text: str) -> str:
    from rich.console import Console
    from rich.markdown import Markdown

    markdown, drawn = Markdown("", code_theme="ansi_dark", hyperlinks=False), io.StringIO()
    markdown.parsed = _PARSER.parse(printable(text))
    for token in (each for block in markdown.parsed for each in block.children or ()):
        # A model means the lines that it writes.
        token.type = "hardbreak" if token.type == "softbreak" else token.type
    width = get_app().output.get_size().columns - 1
    Console(file=drawn, width=width, force_terminal=True, color_system="standard").print(markdown)
    return re.sub(r" +$", "", drawn.getvalue(), flags=re.MULTILINE)

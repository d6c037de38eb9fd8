"""The report as one HTML file that opens from disk and fetches nothing.

The grid is plain HTML. The evidence behind its cells is many times larger, so it is rendered here
too, but travels compressed until a cell is opened.
"""

import base64
import gzip
import hashlib
import json
import re
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from assay import __version__
from assay.evidence import package_words
from assay.report import words
from assay.report.history import releases
from assay.report.page import searching
from assay.report.page.exhibits import diff_line_kind, exhibits_of
from assay.report.page.texts import TextPool, as_text, clip, observed_text
from assay.report.parity import PACKAGE_ROW, Line, Parity
from assay.suite import findings

FOLDER = Path(__file__).parent
STYLES = ("base.css", "overview.css", "grid.css", "check.css", "cell.css", "print.css")


def render(parity: Parity) -> str:
    environment, texts = _environment(), TextPool()
    template = environment.get_template("cell.html")
    alone = [Line(cell.row, [cell]) for check in parity.checks for cell in check.cells]
    cells = {
        cell.anchor: words.visible(template.render(line=line, cell=cell, texts=texts))
        for line in (*alone, *parity.lines)
        for cell in line.cells
    }
    script = _joined(("comparison.js", "grid.js", "cell.js") if parity.compared else ("cell.js",))
    page = environment.get_template("page.html").render(
        parity=parity,
        releases=list(releases(parity.compared)),
        package_row=PACKAGE_ROW,
        version=__version__,
        style=_joined(STYLES),
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        evidence=_packed({"cells": cells, "texts": texts.texts, "paragraphs": texts.paragraphs}),
    )
    return words.visible(page)


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(marks=words.MARKS, meanings=words.MEANINGS, exhibits_of=exhibits_of)
    environment.tests.update(starting=str.startswith)
    environment.filters.update(
        as_text=as_text,
        cell_words=searching.cell_words,
        clip=clip,
        commit_of=package_words.commit_of,
        count_of=findings.count,
        counted=words.counted,
        diff_line_kind=diff_line_kind,
        numbered=lambda items: enumerate(items, 1),
        observed_text=observed_text,
        origin=package_words.origin,
        prose=_prose,
        row_words=searching.row_words,
        scenario_marks=searching.scenario_marks,
        status_words=searching.status_words,
        totals=words.totals,
        with_breaks=_with_breaks,
    )
    return environment


def _prose(text: str) -> Markup:
    """The matrix and the decisions put code between backticks."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _with_breaks(label: str) -> Markup:
    """A narrow column then has the version on a line of its own."""
    return Markup("<wbr>@").join(label.split("@"))


def _joined(names: tuple[str, ...]) -> Markup:
    return Markup("\n".join((FOLDER / name).read_text(encoding="utf-8") for name in names))


def _packed(value: object) -> str:
    content = json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
    return base64.b64encode(gzip.compress(content, mtime=0)).decode()

"""Whatever a target says stays text, in every format."""

import dataclasses
import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from assay.evidence.model import Clause
from assay.report import Column
from assay.suite.decisions import Decisions
from report_runs import Parsed, hostile_column, packed, report, row, shared_texts, write_run

SCRIPT = "<script>window.ran=1</script>"
UNSEEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e\uffff]")


@pytest.fixture
def reports(tmp_path):
    """The report of a hostile run, and of the same run with harmless words."""

    def both(ending):
        columns = hostile_column(tmp_path / "bad"), hostile_column(tmp_path / "good", "harmless")
        return [report(tmp_path / f"report.{ending}", each) for each in columns]

    return both


def test_html_gains_no_markup(reports):
    hostile, harmless = reports("html")

    assert Parsed(hostile).tags == Parsed(harmless).tags
    assert SCRIPT in Parsed(hostile).text
    assert not UNSEEN.search(hostile)


def test_a_cell_gains_no_markup(reports):
    hostile, harmless = reports("html")
    [cell], [plain] = packed(hostile)["cells"].values(), packed(harmless)["cells"].values()

    # The screen and the diff take a span for each colour and line.
    def kinds(html):
        return [(tag, names) for tag, names in Parsed(html).tags if tag != "span"]

    assert kinds(cell) == kinds(plain)
    assert {name for tag, names in Parsed(cell).tags if tag == "span" for name in names} == {
        "class",
        "style",
        "aria-hidden",
    }
    shown = Parsed(cell).text + "".join(shared_texts(hostile))
    assert all(part in shown for part in (SCRIPT, r"\x00\x1b[31m\x07\u202e", r"\ud800", "\ufffd"))
    assert not UNSEEN.search(shown)


def test_markdown_gains_no_markup_or_table_cell(reports):
    renderer = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    hostile, harmless = (Parsed(renderer.render(each)) for each in reports("md"))

    assert hostile.tags == harmless.tags
    # In the heading, the blocker and the head of each table.
    assert hostile.text.count(rf'{SCRIPT}<img src=x onerror="window.ran=1"> a|b \| `c`') == 4
    assert not UNSEEN.search(hostile.text)


@pytest.mark.parametrize("ending", ["xml", "svg"])
def test_xml_stays_well_formed(reports, ending):
    hostile, harmless = map(ElementTree.fromstring, reports(ending))

    def shape(root):
        return [(element.tag, list(element.attrib)) for element in root.iter()]

    assert shape(hostile) == shape(harmless)
    assert "</pre></script><script>" in "".join(hostile.itertext())


def test_backticks_in_a_clause_make_code_and_nothing_else(tmp_path):
    clause = Clause("R01.a", "Offers `<b>` and <i>.", policy=False)
    run = write_run(tmp_path / "run", {dataclasses.replace(row("R01"), clauses=(clause,)): None})

    [cell] = packed(report(tmp_path / "r.html", Column(run, Decisions(), [])))["cells"].values()

    assert "Offers <code>&lt;b&gt;</code> and &lt;i&gt;." in cell

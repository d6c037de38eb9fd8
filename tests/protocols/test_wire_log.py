"""wire.json, and that nothing but a codec knows how a protocol is spelt."""

import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest

from assay.evidence.wire import read_wire
from assay.evidence.wire_writing import wire_text
from assay.provider import Answer, Cut, Exchange, Protocol, ToolCall

ROOT = Path(__file__).parents[2]
PROMPT, DESCRIPTION = "A long prompt. " * 2000, "A long description. " * 1000


def asking(*later, **more):
    body = {
        "model": "small",
        "system": [{"type": "text", "text": f"Ours. {PROMPT}"}],
        "messages": [{"role": "user", "content": "hello"}, *later],
        "tools": [{"name": "read", "description": DESCRIPTION, "input_schema": {"type": "object"}}],
    }
    return Exchange("lab", "/v1/messages", {}, body, 0, **more)


def test_a_long_text_is_stored_once_for_the_body_the_view_and_every_request():
    text = wire_text([asking(), asking({"role": "assistant", "content": "Yes."})], [])

    first, second = read_wire(text).exchanges
    assert (text.count(PROMPT), text.count(DESCRIPTION)) == (1, 1)
    assert second.request.messages[0].text == f"Ours. {PROMPT}"
    assert second.request.tools[0]["description"] == DESCRIPTION
    assert (second.messages_shared_with(first), second.other_fields) == (2, {"model": "small"})


def test_messages_that_differ_only_in_their_calls_are_not_shared():
    use = {"type": "tool_use", "id": "one", "name": "read"}
    requests = [asking({"role": "assistant", "content": [use | {"input": {"n": n}}]}) for n in "12"]

    first, second = read_wire(wire_text(requests, [])).exchanges

    assert second.messages_shared_with(first) == 2


def test_a_reply_names_its_faults():
    call = ToolCall("read", {"path": "notes"}, until="tes")
    reply = Answer("Hm.", (call,), cut=Cut.IN_THE_MIDDLE, malformed=True, at_output_limit=True)

    (stored,) = read_wire(wire_text([asking(reply=reply)], [])).exchanges

    assert (stored.reply.text, stored.reply.tool_calls[0].id) == ("Hm.", call.id)
    assert stored.reply.faults == (
        "cut in the middle",
        "malformed",
        "ended at the output limit",
        "truncated arguments",
    )


def test_a_released_log_reads_as_the_same_traffic_would_today():
    path = next((ROOT / "tests/fixtures/format-1/run/artifacts/R03").glob("*/wire.json"))
    old = json.loads(path.read_text())
    exchanges = []
    for entry in old["requests"]:
        body = entry["body"]
        lists = {name: [old["shared"][key] for key in body[name]] for name in ("messages", "tools")}
        exchanges.append(Exchange("lab", entry["path"], {}, body | lists, entry["receivedAt"]))

    text = wire_text(exchanges, [])

    then, now = read_wire(path.read_text()).exchanges, read_wire(text).exchanges
    assert [each.request for each in then] == [each.request for each in now]
    assert {(each.protocol, bool(each.request.tools)) for each in then} == {
        (Protocol.CHAT_COMPLETIONS, True)
    }
    # What was written for 0.1.0 finds the bodies where they were.
    new = json.loads(text)
    for entry, exchange in zip(new["requests"], exchanges, strict=True):
        assert [new["shared"][key] for key in entry["body"]["messages"]] == exchange.body[
            "messages"
        ]


@pytest.mark.parametrize("stored", [None, 7, {"role": "user", "parts": [["nowhere"]]}])
def test_a_view_that_leads_nowhere_is_a_value_error(stored):
    log = json.loads(wire_text([asking()], []))
    log["shared"][log["requests"][0]["view"]["messages"][0]] = stored

    with pytest.raises(ValueError, match=r"shared|Expected"):
        read_wire(json.dumps(log))


def test_reading_evidence_loads_no_server():
    code = "import sys, assay.gate, assay.report.page.wire; sys.exit('aiohttp' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


#: The attributes through which a protocol shows.
RAW = ("body", "raw", "cut_after_chunks", "malformed_chunk")
#: These hold the codecs, store what was sent, and are a client of real providers.
# A reproduction has no codec, so it searches a body as text, whatever its protocol.
REPLAYING = ("assay/repro/standalone/", "assay/stage/replay.py")
MAY_READ = (*REPLAYING, "assay/provider/", "assay/evidence/wire", "assay/live/")


def raw_reads(source):
    """A skill has a body too, but that is text: it is never indexed, searched or merged."""
    tree = ast.parse(source)
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and node.attr in RAW:
            of_a_request = any(word in ast.unparse(node.value) for word in ("request", "exchange"))
            looked_into = isinstance(parents[node], ast.Subscript | ast.Attribute | ast.BinOp)
            if of_a_request or (looked_into and node.attr == "body") or "chunk" in node.attr:
                yield node.lineno
        if isinstance(node, ast.keyword) and node.arg in RAW[2:]:
            yield node.lineno


def test_nothing_outside_the_codecs_reads_a_raw_body_or_counts_chunks():
    paths = [path for top in ("assay", "features") for path in (ROOT / top).rglob("*.py")]
    found = [
        f"{name}:{line}"
        for path in paths
        if not (name := path.relative_to(ROOT).as_posix()).startswith(MAY_READ)
        and any(word in (source := path.read_text()) for word in RAW)
        for line in raw_reads(source)
    ]

    assert found == []


@pytest.mark.parametrize(
    "source",
    ['each.body["tools"]', "r.body.get(1)", "dumps(requests[0].body)", "f(cut_after_chunks=1)"],
)
def test_a_raw_read_would_be_found(source):
    assert list(raw_reads(source)) == [1]

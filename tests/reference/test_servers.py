"""What real servers send, and what they want back. The messages here are made up."""

import json
import os
import socket
import threading

import pytest


def piece(name=None, arguments="", **more):
    return {"tool_calls": [{"function": {"name": name, "arguments": arguments}, **more}]}


def refusal(message, status=400, **headers):
    return status, json.dumps({"error": {"message": message, "code": None}}), headers


def test_a_stream_in_every_form_that_the_standard_allows(server, ask):
    server.replies.append(
        ': a comment\r\n\r\ndata: {"choices": null, "usage": {"prompt_tokens": null}}\r\n\r\n'
        'data: {"choices": [{"delta": null}]}\n\ndata:\n\n'
        'data: {"choices":\ndata: [{"delta": {"content": "one\u2028two"}}]}\n\n'
        'data:{"choices": [{"delta": {"tool_calls": null}, "finish_reason": "stop"}]}\n\n'
    )

    assert ask().out == "one\u2028two\n"


@pytest.mark.parametrize(
    ("delta", "ending", "said"),
    [
        ({"refusal": "Not that."}, "stop", "p/m refused: Not that."),
        ({"content": "Half"}, "content_filter", "content filter"),
    ],
)
def test_a_refusal_is_an_error_and_is_not_tried_again(server, ask, delta, ending, said):
    server.streams(delta, ending=ending)

    assert said in ask(code=1).err
    assert len(server.requests) == 1


def test_a_reply_that_ends_in_an_error_is_tried_again_and_one_that_is_cut_is_told(server, ask):
    server.streams({"content": "Wrong"}, ending="error")
    server.streams({"content": "Half"}, ending="length")

    said = ask()

    assert (said.out, "limit of output" in said.err) == ("Half\n", True)


def test_reasoning_and_signatures_go_back_to_their_own_model_alone(server, ask, tmp_path):
    signature = {"google": {"thought_signature": "abc"}}
    thoughts = ({"reasoning_content": "Let me "}, {"reasoning_content": "look."})
    server.streams(*thoughts, piece("read", '{"path": "."}', id="c", extra_content=signature))
    server.says("Done.")
    server.says("Done.")
    ask()
    models = tmp_path / "home/models.toml"
    models.write_text(models.read_text().replace('"m"', '"other"'))
    ask("-c")

    own, other = (each["messages"][2] for each in server.requests[1:])
    assert own["reasoning_content"] == "Let me look."
    assert own["tool_calls"][0]["extra_content"] == signature
    assert "Let me" not in str(other) and "abc" not in str(other)


@pytest.mark.parametrize(
    ("first", "second"),
    [({}, {}), ({"id": "a"}, {"id": "b"}), ({"index": 0}, {"index": 1}), ({"index": 0},) * 2],
)
def test_calls_stay_apart_without_a_number_or_an_id(server, ask, first, second):
    rest = {key: value for key, value in first.items() if key == "index"}
    server.streams(
        piece("read", '{"path": ', **first),
        piece(None, '"one"}', **rest),
        piece("read", '{"path": "two"}', **second),
    )
    server.says("Done.")

    ask()

    calls = server.requests[1]["messages"][2]["tool_calls"]
    assert [json.loads(each["function"]["arguments"])["path"] for each in calls] == ["one", "two"]
    assert len({each["id"] for each in calls} - {""}) == 2


def test_a_retry_says_why_and_waits_as_long_as_it_is_asked_to(server, ask):
    server.replies += [refusal("Too slow.", 408, **{"retry-after": "0.05"})]
    server.says("Done.")

    assert ask().err == "deputy: Main: retry 1 in 0.05 s, after: p: HTTP 408: Too slow.\n"


@pytest.mark.parametrize(
    "words",
    [
        "The prompt has 9 tokens, which is longer than the maximum model length of 8.",
        "The input token count (9) exceeds the maximum number of tokens allowed (8).",
        "The maximum prompt length is 8 here.",
        "Input is too long here.",
        "The request exceeded model token limit: 8",
    ],
)
def test_an_overflow_is_known_in_each_servers_words(server, ask, words):
    server.calls("read", path=".")
    server.replies.append(refusal(words))
    server.says("A summary.")
    server.says("Done.")

    assert ask().out == "Done.\n"
    assert "A summary." in server.last_message()


@pytest.mark.parametrize(("text", "ending"), [("", "stop"), ("So far", "length")])
def test_a_summary_that_is_empty_or_cut_replaces_nothing(server, ask, text, ending):
    server.calls("read", path="the-only-lead")
    server.replies.append(refusal("context length"))
    server.streams({"content": text}, ending=ending)
    server.says("Done.")

    ask(code=1)
    ask("-c")

    assert "the-only-lead" in str(server.requests[-1])


@pytest.mark.parametrize(
    ("model", "key"), [("m", "max_tokens"), ("gpt-5", "max_completion_tokens")]
)
def test_the_limit_on_output_is_sent_in_the_form_that_the_model_takes(
    server, ask, tmp_path, model, key
):
    models = tmp_path / "home/models.toml"
    models.write_text(models.read_text().replace('"m"', f'"{model}"'))
    server.says("Done.")

    ask()

    assert {k: v for k, v in server.requests[0].items() if k.startswith("max")} == {key: 99}


def test_a_silence_is_told(server, ask, monkeypatch):
    told = threading.Event()
    monkeypatch.setattr("deputy.provider.client.SILENCE_SECONDS", 0.01)
    monkeypatch.setattr("deputy.modes.oneshot.printable", lambda text: told.set() or text)
    server.says("Done.")
    reply = server.replies.pop()
    server.replies.append(lambda: told.wait(60) and reply)

    assert "p/m has sent nothing for 0.01 s" in ask().err


@pytest.mark.parametrize(("scheme", "said"), [("socks5", "p at far.invalid"), ("odd", "proxy")])
def test_a_proxy_of_any_kind_gives_an_error_in_words(
    server, ask, tmp_path, monkeypatch, scheme, said
):
    models = tmp_path / "home/models.toml"
    models.write_text(models.read_text().replace("127.0.0.1", "far.invalid"))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for name in [each for each in os.environ if each.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{closed.getsockname()[1]}")

        assert said in ask(code=1).err.splitlines()[-1]

"""What counts as observed, and above all what does not."""

import asyncio
import gzip
import json

import pytest
from aiohttp import web

from live.server import (
    calling,
    listing,
    piece,
    prompt_of,
    reciting,
    refusing,
    saying,
    streaming,
    stripes_of,
    tool_and_code,
)

ABILITIES = ("streaming", "tools", "images")
CLAIMS = {
    "id": "m",
    "context_length": 100_000,
    "architecture": {"input_modalities": ["text", "image"]},
    "supported_parameters": ["tools"],
    "supported_endpoint_types": ["openai"],
}


def test_a_good_endpoint_is_observed_though_its_listing_states_nothing(live, server):
    outcome = live()
    assert outcome.code == 0
    for check in ("listed", "chat", *ABILITIES):
        assert (outcome[check]["stated"], outcome[check]["observed"]) == ("unknown", "yes")
    assert [outcome["context"][key] for key in ("stated", "atLeast", "atMost")] == [
        None,
        7168,
        None,
    ]
    assert outcome.evidence["listedIds"] == ["m"]
    assert outcome.evidence["requests"] == len(server.requests) == 6


def test_what_a_listing_states_is_never_taken_as_observed(live, server):
    server.answers |= dict.fromkeys((*ABILITIES, "context"), lambda body: refusing(503, "Busy."))
    server.answers["listed"] = lambda body: listing(CLAIMS)
    outcome = live()
    assert outcome.code == 3
    for check in ("tools", "images"):
        assert (outcome[check]["stated"], outcome[check]["observed"]) == ("yes", "unknown")
    assert (outcome["context"]["stated"], outcome["context"]["atLeast"]) == (100_000, None)


@pytest.mark.parametrize(
    ("check", "answer", "cause"),
    [
        ("streaming", lambda b: streaming(piece("All of it", "stop")), "not spread"),
        ("streaming", lambda b: streaming(piece(""), piece(""), piece("", "stop")), "not spread"),
        ("streaming", lambda b: streaming(piece("a"), piece("b")), "ended before"),
        ("streaming", lambda b: streaming(piece("a"), piece("b", "error")), "ended before"),
        ("streaming", lambda b: streaming(piece("a"), piece("b", "stop"), {"error": "Oh"}), "Oh"),
        ("streaming", lambda b: streaming(piece("a"), piece("b", "stop"), 7), "unreadable"),
        ("streaming", lambda b: web.Response(text="<html>"), "not a chat completion"),
        ("tools", lambda b: saying(json.dumps(tool_and_code(b))), "called no tool"),
        (
            "tools",
            lambda b: calling("report", json.dumps({"code": tool_and_code(b)[1]})),
            "another",
        ),
        ("tools", lambda b: calling(tool_and_code(b)[0], '{"code": "K"}'), "other arguments"),
        ("tools", lambda b: calling(tool_and_code(b)[0], '{"code": '), "other arguments"),
        ("tools", lambda b: refusing(400, "tool_choice is not supported"), "HTTP 400"),
        ("tools", lambda b: refusing(400, "It does not support tools without strict"), "HTTP 400"),
        ("images", lambda b: saying("I see a picture with stripes."), "not described"),
        ("images", lambda b: saying("red green blue yellow black white " * 7), "not described"),
        ("images", lambda b: saying(" ".join(stripes_of(b)[1:])), "not described"),
        ("images", lambda b: saying(json.dumps(b)), "not described"),
        ("images", lambda b: refusing(400, "This image format is not supported"), "HTTP 400"),
        ("images", lambda b: refusing(401, "images are not supported"), "HTTP 401"),
        ("images", lambda b: refusing(429, "images are not supported"), "HTTP 429"),
        ("images", lambda b: refusing(500, "image input is not supported"), "HTTP 500"),
        ("images", lambda b: refusing(200, "images are not supported"), "not a chat completion"),
        ("images", lambda b: web.Response(body=b"\xff" + b"[" * 10**5), "not a chat completion"),
        ("images", lambda b: web.Response(body=b'{"error":' + b"[" * 10**5), "not a chat"),
        ("images", lambda b: web.Response(body=b" " * 9 * 2**20), "larger than 8 MiB"),
    ],
)
def test_what_proves_nothing_is_unknown(live, server, check, answer, cause):
    server.answers[check] = answer
    outcome = live("--checks", check)
    assert (outcome.code, outcome[check]["observed"]) == (3, "unknown")
    assert cause in outcome[check]["detail"]


@pytest.mark.parametrize(
    ("check", "answer"),
    [
        ("streaming", lambda body: saying("One two")),
        ("streaming", lambda body: refusing(400, "'stream' is not supported.")),
        ("tools", lambda body: refusing(400, "The model m does not support tools")),
        ("images", lambda body: refusing(422, "Image input is not supported")),
        ("listed", lambda body: listing({"id": "other"})),
    ],
)
def test_a_plain_denial_is_a_no(live, server, check, answer):
    server.answers[check] = answer
    outcome = live("--model", "m", "--checks", check)
    assert (outcome.code, outcome[check]["observed"]) == (1, "no")


@pytest.mark.parametrize(("denies", "code"), [(True, 0), (False, 1)])
def test_a_listing_that_states_no_tools_is_held_to_it(live, server, denies, code):
    server.answers["listed"] = lambda body: listing({"id": "m", "supported_parameters": []})
    if denies:
        server.answers["tools"] = lambda body: refusing(400, "Tools are not supported.")
    assert live("--checks", "tools").code == code


@pytest.mark.parametrize(
    "answer",
    [
        lambda body: refusing(404, "No such page."),
        lambda body: web.Response(text="<html>"),
        lambda body: listing({"id": "other"}, has_more=True),
        lambda body: listing({"id": "other"}, {"name": "m"}),
    ],
)
def test_a_model_is_not_called_unlisted_without_a_whole_listing(live, server, answer):
    server.answers["listed"] = answer
    outcome = live("--model", "m")
    assert (outcome.code, outcome["listed"]["observed"]) == (3, "unknown")
    assert outcome["tools"]["observed"] == "yes"


def test_another_model_that_answers_is_named(live):
    outcome = live("--model", "misspelt")
    assert outcome.code == 1
    assert "misspelt, answered as m" in outcome.output


@pytest.mark.parametrize(
    "answer",
    [
        lambda body: refusing(400, "tools are not supported"),
        lambda body: saying(""),
        lambda body: web.Response(status=307, headers={"location": "/v1/chat/completions"}),
        lambda body: web.Response(
            body=gzip.compress(saying("Hello.").body), headers={"content-encoding": "gzip"}
        ),
    ],
)
def test_nothing_more_is_sent_once_a_plain_request_has_failed(live, server, answer):
    server.answers["chat"] = answer
    outcome = live()
    assert (outcome.code, len(server.bodies)) == (3, 1)
    assert {outcome[check]["observed"] for check in ("chat", *ABILITIES)} == {"unknown"}


def test_an_answer_that_never_ends_is_given_up(live, server):
    async def endless(body):
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        await response.prepare(server.requests[-1])
        await response.write(f"data: {json.dumps(piece('One'))}\n\n".encode() * 2)
        await asyncio.Event().wait()

    server.answers = dict.fromkeys(server.answers, endless)
    outcome = live("--model", "m", "--timeout", "1")
    assert outcome.code == 3
    assert outcome["chat"]["detail"] == "no whole answer within 1 s"


def test_a_dropped_connection_is_unknown(live, server):
    server.answers["tools"] = lambda body: server.requests[-1].transport.abort() or saying("")
    assert "the request failed" in live()["tools"]["detail"]


@pytest.mark.parametrize("counted", [True, False])
@pytest.mark.parametrize(
    "cut",
    [
        lambda words: words[20:],
        lambda words: words[:-5],
        lambda words: words[:4000] + words[-4000:],
        lambda words: words[:24] + words[-4000:],
    ],
)
def test_a_prompt_that_is_cut_in_silence_shows_no_context(live, server, cut, counted):
    server.answers["context"] = lambda b: reciting(" ".join(cut(prompt_of(b).split())), counted)
    outcome = live("--checks", "context")
    assert (outcome.code, outcome["context"]["atLeast"]) == (3, None)


def test_a_cut_between_two_codes_is_not_counted_as_context(live, server):
    def cutting(body):
        words = prompt_of(body).split()
        return reciting(" ".join(words[:10] + words[-7300:]), counted=False)

    server.answers["context"] = cutting
    assert live("--checks", "context")["context"]["atLeast"] <= 7310


@pytest.mark.parametrize(
    "answer",
    [
        lambda body: saying(prompt_of(body)),
        lambda body: refusing(413, "Request too large."),
        lambda body: refusing(429, "The maximum context length is 4096 tokens."),
        lambda body: refusing(400, "The maximum context length is 128000 tokens."),
        lambda body: refusing(400, "The maximum context length is 128,000 tokens."),
    ],
)
def test_an_echo_or_a_doubtful_refusal_bounds_nothing(live, server, answer):
    server.answers["context"] = answer
    outcome = live("--checks", "context")
    assert (outcome.code, outcome["context"]["atLeast"], outcome["context"]["atMost"]) == (
        3,
        None,
        None,
    )


def limited_to_4096(body):
    if len(prompt_of(body).split()) > 4096:
        return refusing(
            400, "request (8250 tokens) exceeds the available context size (4096 tokens)"
        )
    return reciting(prompt_of(body))


@pytest.mark.parametrize(("stated", "code"), [(4096, 0), (100_000, 1), (1024, 1)])
def test_a_limit_is_bounded_from_both_sides_and_compared(live, server, stated, code):
    server.answers["listed"] = lambda body: listing({"id": "m", "meta": {"n_ctx": stated}})
    server.answers["context"] = limited_to_4096
    outcome = live("--checks", "context")
    assert outcome.code == code
    assert "at least 2912, at most 4096" in outcome.output


def test_a_named_limit_alone_is_no_support(live, server):
    server.answers["context"] = lambda body: refusing(400, "maximum context length is 4096 tokens")
    outcome = live("--checks", "context")
    assert outcome.code == 3
    assert "unknown, at most 4096" in outcome.output


def test_the_dearest_check_stays_within_the_documented_cost(live, server):
    newer = "Use 'max_completion_tokens' instead."
    server.answers["chat"] = lambda b: refusing(400, newer) if "max_tokens" in b else saying("Hi")
    server.answers["context"] = limited_to_4096
    assert live("--reply-tokens", "64").code == 0
    assert len(server.requests) == 8
    assert [body.get("max_completion_tokens") for body in server.bodies[1:]] == [64] * 6
    assert sum(len(json.dumps(body).split()) for body in server.bodies) < 2 * 8192 + 500

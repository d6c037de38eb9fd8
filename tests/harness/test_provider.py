"""The scripted provider, as the official client sees it."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import openai
import pytest

from assay.common.errors import RequestRefused
from assay.provider import Answer, ExchangeState, Hold, HttpError, Provider, ToolCall, Usage
from assay.provider.server import MAX_REQUEST_BYTES


@pytest.fixture
def replies():
    """By the user's text. An exception is raised in the script."""
    return {}


@pytest.fixture
def provider(replies, changes):
    def script(exchange):
        reply = replies.get(exchange.text("user"))
        if isinstance(reply, Exception):
            raise reply
        return reply

    with Provider(script, changes) as provider:
        yield provider


@pytest.fixture
def client(provider, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with openai.OpenAI(base_url=provider.url("lab"), api_key="made-up", max_retries=0) as client:
        yield client


def request(text):
    return {"model": "small", "messages": [{"role": "user", "content": text}]}


def chunks(client, text):
    return client.chat.completions.create(**request(text), stream=True)


def complete(client, text, **options):
    with client.chat.completions.stream(**request(text), **options) as stream:
        return stream.get_final_completion()


def test_text_is_streamed_in_pieces(client, provider, replies):
    text = "Grüße, 世界 🙂\n\ndata: [DONE]\n\n" * 4
    replies["hello"] = Answer(text)

    choices = [choice for chunk in chunks(client, "hello") for choice in chunk.choices]

    pieces = [choice.delta.content for choice in choices if choice.delta.content]
    assert len(pieces) > 1
    assert "".join(pieces) == text
    assert choices[-1].finish_reason == "stop"
    assert provider.exchanges[0].state is ExchangeState.ANSWERED


def test_the_request_is_recorded_as_it_was_sent(client, provider, replies):
    replies["one\ntwo"] = Answer("Done.")
    parts = [{"type": "text", "text": "one"}, {"type": "text", "text": "two"}]
    tool = {"type": "function", "function": {"name": "read", "parameters": {}}}

    complete(client, parts, tools=[tool], reasoning_effort="high")

    (seen,) = provider.exchanges
    assert (seen.destination, seen.path) == ("lab/small", "/v1/chat/completions")
    assert (seen.effort, list(seen.tools)) == ("high", ["read"])
    assert seen.headers["authorization"] == "Bearer made-up"


def test_tool_calls_are_split_across_chunks_and_put_together_again(client, replies):
    calls = (ToolCall("write", {"text": 'a "long" é\\ line\n' * 5}), ToolCall("list", {}))
    replies["work"] = Answer(tool_calls=calls)

    deltas = [choice.delta for chunk in chunks(client, "work") for choice in chunk.choices]
    (choice,) = complete(client, "work").choices

    pieces = [call for delta in deltas for call in delta.tool_calls or () if call.index == 0]
    assert len([piece for piece in pieces if piece.function.arguments]) > 1
    assert choice.finish_reason == "tool_calls"
    assert calls == tuple(
        ToolCall(call.function.name, json.loads(call.function.arguments), call.id)
        for call in choice.message.tool_calls
    )


def test_usage_is_streamed_only_to_a_client_that_asks(client, replies):
    replies["count"] = Answer("Done.", usage=Usage(1200, 34, cached_tokens=1024))

    usage = complete(client, "count", stream_options={"include_usage": True}).usage

    assert (usage.prompt_tokens, usage.completion_tokens, usage.total_tokens) == (1200, 34, 1234)
    assert usage.prompt_tokens_details.cached_tokens == 1024
    assert complete(client, "count").usage is None


def test_a_client_that_asks_for_no_stream_gets_the_whole_answer(client, provider, replies):
    call = ToolCall("write", {"text": "é"})
    replies["work"] = Answer("Grüße", (call,), Usage(7, 3, cached_tokens=2))

    whole = client.chat.completions.create(**request("work"))

    (choice,) = whole.choices
    (made,) = choice.message.tool_calls
    assert (choice.message.content, choice.finish_reason) == ("Grüße", "tool_calls")
    assert ToolCall(made.function.name, json.loads(made.function.arguments), made.id) == call
    assert (whole.usage.total_tokens, whole.usage.prompt_tokens_details.cached_tokens) == (10, 2)
    assert provider.exchanges[0].state is ExchangeState.ANSWERED


@pytest.mark.parametrize(
    ("fault", "error"),
    [({"cut_after_chunks": 2}, openai.APIConnectionError), ({"malformed_chunk": 2}, ValueError)],
)
def test_a_whole_answer_has_the_faults_of_a_stream(client, replies, fault, error):
    replies["break"] = Answer("word " * 50, **fault)

    with pytest.raises(error):
        client.chat.completions.create(**request("break"))


def test_a_reply_can_end_at_the_output_limit(client, replies):
    replies["long"] = Answer("It was a dark and", at_output_limit=True)

    streamed = [choice for chunk in chunks(client, "long") for choice in chunk.choices][-1]
    (whole,) = client.chat.completions.create(**request("long")).choices

    assert (streamed.finish_reason, whole.finish_reason) == ("length", "length")


def test_a_held_reply_waits_for_its_release_while_others_go_by(
    client, provider, replies, eventually
):
    hold = Hold()
    replies.update(first=Answer("Held.", hold=hold), second=Answer("Free."))

    with ThreadPoolExecutor(1) as pool:
        held = pool.submit(complete, client, "first")
        eventually(lambda: provider.exchanges)
        free = complete(client, "second")
        state_before_release = provider.exchanges[0].state
        hold.release()

    assert state_before_release is ExchangeState.OPEN
    assert free.choices[0].message.content == "Free."
    assert held.result().choices[0].message.content == "Held."


def test_a_disconnect_is_seen_and_leaves_the_hold_usable(client, provider, replies, eventually):
    hold = Hold()
    replies["wait"] = Answer("Late.", hold=hold)

    async def ask_and_leave():
        async with openai.AsyncOpenAI(base_url=client.base_url, api_key="made-up") as impatient:
            asking = asyncio.create_task(chunks(impatient, "wait"))
            await asyncio.to_thread(eventually, lambda: provider.exchanges)
            asking.cancel()

    asyncio.run(ask_and_leave())
    eventually(lambda: provider.exchanges[0].ended_at)
    hold.release()

    assert provider.exchanges[0].state is ExchangeState.DISCONNECTED
    assert complete(client, "wait").choices[0].message.content == "Late."


def test_closing_the_provider_drops_a_request_that_is_still_held(changes, eventually):
    provider = Provider(lambda _: Answer("Never.", hold=Hold()), changes)

    with ThreadPoolExecutor(1) as pool, provider:
        held = pool.submit(httpx.post, provider.url("lab"), trust_env=False, timeout=60)
        eventually(lambda: provider.exchanges)

    assert isinstance(held.exception(), httpx.RemoteProtocolError | httpx.ReadError)


@pytest.mark.parametrize(
    ("status", "kind"),
    [
        (401, openai.AuthenticationError),
        (429, openai.RateLimitError),
        (503, openai.InternalServerError),
    ],
)
def test_an_error_has_its_status_message_and_headers(client, replies, status, kind):
    replies["fail"] = HttpError(status, "Not now.", {"retry-after": "7"})

    with pytest.raises(kind) as raised:
        chunks(client, "fail")

    assert (raised.value.status_code, raised.value.body["message"]) == (status, "Not now.")
    assert raised.value.response.headers["retry-after"] == "7"


@pytest.mark.parametrize("count", [0, 2])
def test_a_cut_stream_breaks_after_that_many_chunks(client, provider, replies, count):
    replies["cut"] = Answer("word " * 50, cut_after_chunks=count)
    received = []

    with pytest.raises(openai.APIConnectionError):
        received.extend(chunks(client, "cut"))

    assert len(received) == count
    assert provider.exchanges[0].state is ExchangeState.CUT


def test_a_quiet_cut_ends_the_stream_with_no_error_and_no_reason(client, provider, replies):
    replies["cut"] = Answer("word " * 50, cut_after_chunks=3, cut_quietly=True)

    received = chunks(client, "cut")

    assert [chunk.choices[0].finish_reason for chunk in received] == [None] * 3
    assert provider.exchanges[0].state is ExchangeState.CUT


def test_an_unscripted_request_is_recorded_and_not_retried(client, provider):
    with pytest.raises(openai.BadRequestError, match="no reply for this request"):
        chunks(client.with_options(max_retries=2), "surprise")

    assert [(each.text("user"), each.reply) for each in provider.exchanges] == [("surprise", None)]


def test_a_request_to_another_path_is_recorded(client, provider):
    with pytest.raises(openai.BadRequestError):
        client.files.list()

    assert [(each.path, each.reply) for each in provider.exchanges] == [("/v1/files", None)]


USER = {"role": "user", "content": "hello"}
CALL = {"id": "one", "type": "function", "function": {"name": "read", "arguments": "{}"}}
ASKS = {"role": "assistant", "content": None, "tool_calls": [CALL]}
ASKS_TWICE = ASKS | {"tool_calls": [CALL, CALL | {"id": "two"}]}
RESULT = {"role": "tool", "tool_call_id": "one", "content": ""}


def tool(name="read", **more):
    return {"type": "function", "function": {"name": name, **more}}


def body(*messages, **more):
    return json.dumps({"model": "small", "messages": [USER, *messages], **more}).encode()


REFUSED = {
    "not JSON": (b"{oops", "not JSON"),
    "not UTF-8": (b"\xff\xfe\x00", "not JSON"),
    "not an object": (b"7", "Expected `object`"),
    "no model": (body(model=""), "$.model"),
    "no messages": (body(messages=[]), "$.messages"),
    "a message without a role": (body({}), "`role`"),
    "an unknown role": (body(USER | {"role": "notice"}), "'notice'"),
    "no content": (body({"role": "assistant", "content": None}), "messages[1] has no content"),
    "an empty list of calls": (body(ASKS | {"tool_calls": []}), "tool_calls"),
    "arguments that are no text": (
        body(ASKS | {"tool_calls": [CALL | {"function": {"name": "read", "arguments": {}}}]}),
        "arguments",
    ),
    "a result without its call": (body(RESULT), "no such call"),
    "a result twice": (body(ASKS, RESULT, RESULT), "no such call"),
    "a last call without a result": (body(ASKS), "one has no result"),
    "one of two results": (body(ASKS_TWICE, RESULT), "two has no result"),
    "a message before the result": (body(ASKS, USER, RESULT), "no result before messages[2]"),
    "a tool's name of 65 letters": (body(tools=[tool("a" * 65)]), "name"),
    "a tool's name with a dot": (body(tools=[tool("mcp.read")]), "name"),
    "parameters that are a string": (body(tools=[tool(parameters={"type": "string"})]), "object"),
    "a choice without tools": (body(tool_choice="auto"), "without tools"),
    "a choice of another tool": (body(tools=[tool()], tool_choice=tool("yield")), "names yield"),
    "options without a stream": (body(stream_options={"include_usage": True}), "without `stream`"),
    "no room for a reply": (body(max_completion_tokens=0), "max_completion_tokens"),
    "two limits": (body(max_tokens=5, max_completion_tokens=5), "both"),
}
ACCEPTED = {
    "results in another order": body(ASKS_TWICE, RESULT | {"tool_call_id": "two"}, RESULT),
    "an empty reply": body({"role": "assistant", "content": ""}),
    "a tool's name of 64 letters": body(tools=[tool("a" * 64)], tool_choice=tool("a" * 64)),
    "a key of some other server": body(provider={"only": ["one"]}, tools=[], tool_choice=None),
}


def post(provider, content):
    return httpx.post(f"{provider.url('lab')}/chat/completions", content=content, trust_env=False)


@pytest.mark.parametrize("name", REFUSED)
def test_what_the_real_api_refuses_is_refused_and_halts_the_scenario(
    provider, replies, changes, name
):
    content, words = REFUSED[name]
    replies["hello"] = Answer("Hello.")

    response = post(provider, content)

    assert response.status_code == 400
    assert words in response.json()["error"]["message"]
    assert isinstance(changes.halted, RequestRefused)
    assert words in str(changes.halted)
    # Reading the log must not raise, whatever the body was.
    assert provider.exchanges[0].text("system") == ""


@pytest.mark.parametrize("name", ACCEPTED)
def test_what_it_accepts_is_answered(provider, replies, changes, name):
    replies["hello"] = Answer("Hello.")

    assert (post(provider, ACCEPTED[name]).status_code, changes.halted) == (200, None)


def test_a_request_that_is_nested_without_end_is_recorded_as_unreadable(provider):
    assert post(provider, b"[" * 100_000).status_code == 400
    assert list(provider.exchanges[0].body) == ["unreadable"]


def test_a_request_on_which_the_script_breaks_is_recorded_as_unscripted(client, provider, replies):
    replies["break"] = RuntimeError("a bug in a driver")

    with pytest.raises(openai.BadRequestError):
        chunks(client, "break")

    (seen,) = provider.exchanges
    assert seen.reply is None
    assert "a bug in a driver" in seen.body["unreadable"]


def test_a_large_body_is_answered_and_one_past_the_cap_is_recorded(client, provider, replies):
    large, too_large = "x" * (MAX_REQUEST_BYTES // 4), "x" * MAX_REQUEST_BYTES
    replies.update({large: Answer("Read."), too_large: Answer("Read.")})

    assert complete(client, large).choices[0].message.content == "Read."
    with pytest.raises(openai.BadRequestError):
        chunks(client, too_large)

    assert provider.exchanges[1].reply is None
    assert "TooLarge" in provider.exchanges[1].body["unreadable"]


def test_the_proxy_logs_and_refuses(provider):
    url = provider.url("lab")

    with httpx.Client(proxy=provider.proxy_url, trust_env=False) as through_proxy:
        assert through_proxy.get(url).status_code == 403
        with pytest.raises(httpx.ProxyError, match="403"):
            through_proxy.get(f"https://{provider.address}")

    assert provider.trapped == [f"GET {url} HTTP/1.1", f"CONNECT {provider.address} HTTP/1.1"]
    assert provider.exchanges == []

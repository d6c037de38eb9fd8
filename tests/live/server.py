"""An endpoint whose model really reads what it is sent. Each test swaps in one defect."""

import asyncio
import base64
import json
import re
import threading
import zlib

from aiohttp import web

COLOURS = {
    "ff0000": "red",
    "00aa00": "green",
    "0000ff": "blue",
    "ffff00": "yellow",
    "000000": "black",
    "ffffff": "white",
}


def saying(text, prompt_tokens=None, **message):
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": "stop"}
    usage = {"prompt_tokens": prompt_tokens}
    return web.json_response({"model": "m", "choices": [choice], "usage": usage})


def calling(name, arguments):
    function = {"name": name, "arguments": arguments}
    return saying(None, tool_calls=[{"id": "1", "type": "function", "function": function}])


def refusing(status, message):
    return web.json_response({"error": {"message": message}}, status=status)


def listing(*models, **more):
    return web.json_response({"data": models, **more})


def piece(text=None, finish=None):
    return {"choices": [{"delta": {"content": text}, "finish_reason": finish}]}


def streaming(*events):
    body = "".join(f"data: {json.dumps(event)}\r\n\r\n" for event in events)
    return web.Response(text=f": hello\n\n{body}data: [DONE]\n\n", content_type="text/event-stream")


def prompt_of(body):
    return body["messages"][0]["content"]


def reciting(prompt, counted=True):
    return saying(" ".join(re.findall(r"\d{6}", prompt)), len(prompt.split()) if counted else None)


def tool_and_code(body):
    return body["tools"][0]["function"]["name"], re.search(r"code (\w+)", prompt_of(body))[1]


def stripes_of(body):
    png = base64.b64decode(prompt_of(body)[1]["image_url"]["url"].partition(",")[2])
    width = int.from_bytes(png[16:20])
    row = zlib.decompressobj().decompress(png.partition(b"IDAT")[2])[1 : 1 + 3 * width]
    pixels = [COLOURS[row[start : start + 3].hex()] for start in range(0, len(row), 3)]
    return [name for at, name in enumerate(pixels) if [name] != pixels[:at][-1:]]


def _call_the_tool(body):
    name, code = tool_and_code(body)
    return calling(name, json.dumps({"code": code}))


def _kind_of(body):
    if body is None:
        return "listed"
    if "stream" in body or "tools" in body:
        return "streaming" if "stream" in body else "tools"
    if isinstance(prompt_of(body), list):
        return "images"
    return "context" if len(prompt_of(body)) > 100 else "chat"


class Server:
    def __init__(self):
        #: By check, a function from the request's body to the response. It may be async.
        self.answers = {
            "listed": lambda body: listing({"id": "m"}),
            "chat": lambda body: saying("Hello."),
            "streaming": lambda body: streaming(piece("One"), piece(" two"), piece(finish="stop")),
            "tools": _call_the_tool,
            "images": lambda body: saying(", ".join(stripes_of(body)).title()),
            "context": lambda body: reciting(prompt_of(body)),
        }
        self.requests, self.bodies = [], []
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)

    def __enter__(self):
        app = web.Application()
        app.router.add_get("/v1/models", self._handle)
        app.router.add_post("/v1/chat/completions", self._handle)
        self._runner = web.AppRunner(app, handler_cancellation=True)
        self._loop.run_until_complete(self._runner.setup())
        self._loop.run_until_complete(web.TCPSite(self._runner, "127.0.0.1", 0).start())
        self.address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        self.url = f"http://{self.address}/v1"
        self._thread.start()
        return self

    def __exit__(self, *exception):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _handle(self, request):
        body = await request.json() if request.method == "POST" else None
        self.requests.append(request)
        self.bodies += filter(None, [body])
        response = self.answers[_kind_of(body)](body)
        return await response if asyncio.iscoroutine(response) else response

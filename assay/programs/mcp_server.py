"""An MCP server on stdio, with the tools `ping` and `stall`. With no SDK, it starts at once.

Its arguments are a log file, and the names of any further tools that answer as `ping` does.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

PARAMETERS = {"type": "object", "properties": {"text": {"type": "string"}}}
NO_SUCH_METHOD = {"error": {"code": -32601, "message": "Method not found"}}


def report(event: str, **fields: object) -> None:
    with Path(sys.argv[1]).open("a") as log:
        log.write(json.dumps({"event": f"server {event}", "pid": os.getpid(), **fields}) + "\n")


def answer(message: dict[str, Any]) -> dict[str, Any] | None:
    params = message.get("params") or {}
    match message.get("method"):
        case "initialize":
            about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "probe", "version": "1"}}
            return {"result": about | {"protocolVersion": params["protocolVersion"]}}
        case "tools/list":
            report("listed")
            names = ("ping", "stall", *sys.argv[2:])
            tools = [{"name": n, "description": n, "inputSchema": PARAMETERS} for n in names]
            return {"result": {"tools": tools}}
        case "tools/call":
            text = params["arguments"].get("text")
            report("called", id=message["id"], text=text)
            pong = {"result": {"content": [{"type": "text", "text": f"pong {text}"}]}}
            return pong if params["name"] in ("ping", *sys.argv[2:]) else None
        case "notifications/cancelled":
            report("cancelled", id=params["requestId"])
    return NO_SUCH_METHOD if "id" in message else None


if __name__ == "__main__":
    report("started")
    for request in map(json.loads, sys.stdin):
        if body := answer(request):
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"]} | body), flush=True)

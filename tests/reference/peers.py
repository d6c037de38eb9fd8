"""An MCP server, and an agent on the Agent Client Protocol, each with a few awkward habits."""

import json
import sys
from pathlib import Path

PAGES = {None: ["mixed", "failing", "stalling"], "2": ["a.b", "a_b", "größe", "x" * 70, "x" * 71]}
RESULTS = {
    "mixed": {
        "content": [
            {"type": "image", "data": "AAAA", "mimeType": "image/png"},
            {"type": "resource", "resource": {"uri": "file:///note", "text": "the note"}},
        ],
        "structuredContent": {"count": 2},
    },
    "failing": {"content": [{"type": "text", "text": "no such row"}], "isError": True},
}


def mcp_answer(request):
    params, head = request.get("params") or {}, {"jsonrpc": "2.0", "id": request.get("id")}
    match request["method"]:
        case "initialize":
            about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "s", "version": "1"}}
            return head | {"result": about | {"protocolVersion": params["protocolVersion"]}}
        case "tools/list":
            cursor = params.get("cursor")
            tools = [{"name": name, "inputSchema": {"type": "object"}} for name in PAGES[cursor]]
            return head | {"result": {"tools": tools} | ({} if cursor else {"nextCursor": "2"})}
        case "tools/call":
            return head | {"result": RESULTS[params["name"]]} if params["name"] in RESULTS else None
    return head | {"error": {"code": -32601, "message": "Unknown"}} if "id" in request else None


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def be_an_agent(conduct):
    turn, session = None, {"sessionId": "s"}
    for message in map(json.loads, sys.stdin):
        with Path("methods").open("a") as log:
            print(message.get("method", "answer"), file=log)
        match message.get("method"):
            case "initialize":
                send(
                    id=message["id"], result={"protocolVersion": 99 if conduct == "is-newer" else 1}
                )
            case "session/new":
                send(id=message["id"], result=session)
            case "session/prompt" if conduct == "stalls":
                turn = message["id"]
                Path("prompted").write_text("yes")
            case "session/prompt":
                turn, kinds = message["id"], {"yes": "allow_once", "no": "reject_once"}
                options = [{"optionId": n, "name": n, "kind": kind} for n, kind in kinds.items()]
                asked = {"toolCall": {"toolCallId": "c", "title": "write"}, "options": options}
                send(id="q", method="session/request_permission", params=session | asked)
            case "session/cancel":
                send(id=turn, result={"stopReason": "cancelled"})
            case None:
                chosen = message["result"]["outcome"].get("optionId")
                content = {"type": "text", "text": f"chosen: {chosen}"}
                update = {"sessionUpdate": "agent_message_chunk", "content": content}
                send(method="session/update", params=session | {"update": update})
                send(id=turn, result={"stopReason": "end_turn"})


if __name__ == "__main__":
    if sys.argv[1] == "acp":
        be_an_agent(sys.argv[2])
    else:
        for answer in filter(None, map(mcp_answer, map(json.loads, sys.stdin))):
            send(**answer)

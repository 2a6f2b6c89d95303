"""A stand-in for a model, on loopback. It keeps what it is sent, and makes the calls that it is told to."""

import json
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


@dataclass
class Call:
    """A call of one of the host's own tools, or with `is_ours` of one of Fieldbook's."""

    name: str
    arguments: Json
    is_ours: bool = False
    # Codex is told that the context is full, and so compacts it.
    fills_context: bool = False


def messages_events(call: Call | None, number: int) -> Iterator[Json]:
    """One reply of the Messages API, which Claude Code speaks."""
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "stand-in"}
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "Done."}
    if call:
        name = f"mcp__fieldbook__{call.name}" if call.is_ours else call.name
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    yield {"type": "message_start", "message": message | {"content": [], "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": "tool_use" if call else "end_turn"},
        "usage": usage,
    }
    yield {"type": "message_stop"}


def responses_events(call: Call | None, number: int) -> Iterator[Json]:
    """One reply of the Responses API, which Codex speaks."""
    item: Json = {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": "Done."}],
    }
    if call:
        item = {"type": "function_call", "call_id": f"call_{number}", "name": call.name}
        item |= {"arguments": json.dumps(call.arguments)}
        if call.is_ours:
            item["namespace"] = "mcp__fieldbook"
    tokens = 1_000_000 if call and call.fills_context else 1
    usage = {"input_tokens": tokens, "output_tokens": 0, "total_tokens": tokens}
    yield {"type": "response.created", "response": {"id": "resp_1"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": "resp_1", "usage": usage}}


class Model(ThreadingHTTPServer):
    """Answers each request that offers tools with the next of `calls`. `None` ends the turn."""

    def __init__(self, calls: list[Call | None]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.calls = calls
        self.requests: list[Json] = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not request.get("stream"):
            self.send_error(404)
            return
        self.server.requests.append(request)
        call = self.server.calls.pop(0) if request.get("tools") and self.server.calls else None
        events = responses_events if "/responses" in self.path else messages_events
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events(call, len(self.server.requests)):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_: Any) -> None:
        pass

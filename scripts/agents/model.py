"""A scripted model on loopback, which speaks the streaming API of each maker.

Each request that offers tools gets the next step of the script: a ToolCall, or a text.
The client's other requests, such as for a session's title, get "ok".
"""
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class ToolCall:
    name: str
    input: dict | str  # a string for a tool that takes free text


def anthropic(step, number):
    if isinstance(step, ToolCall):
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": step.name, "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(step.input)}, "tool_use"
    else:
        block = {"type": "text", "text": ""}
        delta, reason = {"type": "text_delta", "text": step}, "end_turn"
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted", "content": [],
               "usage": {"input_tokens": 1, "output_tokens": 1}}
    return named_events(
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 1}},
        {"type": "message_stop"})


def openai_responses(step, number):
    if not isinstance(step, ToolCall):
        item = {"type": "message", "id": f"msg_{number}", "role": "assistant", "content": [{"type": "output_text", "text": step}]}
    elif isinstance(step.input, str):
        item = {"type": "custom_tool_call", "call_id": f"call_{number}", "name": step.name, "input": step.input}
    else:
        item = {"type": "function_call", "call_id": f"call_{number}", "name": step.name, "arguments": json.dumps(step.input)}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    return named_events(
        {"type": "response.created", "response": {"id": f"r{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"r{number}", "usage": usage}})


def openai_chat(step, number, streams):
    if isinstance(step, ToolCall):
        call = {"index": 0, "id": f"call_{number}", "type": "function", "function": {"name": step.name, "arguments": json.dumps(step.input)}}
        message, reason = {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"
    else:
        message, reason = {"role": "assistant", "content": step}, "stop"
    reply = {"id": f"c{number}", "created": 1, "model": "scripted", "object": "chat.completion.chunk" if streams else "chat.completion",
             "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
             "choices": [{"index": 0, "delta" if streams else "message": message, "finish_reason": reason}]}
    return f"data: {json.dumps(reply)}\n\ndata: [DONE]\n\n" if streams else reply


def gemini(step, streams):
    part = {"functionCall": {"name": step.name, "args": step.input}} if isinstance(step, ToolCall) else {"text": step}
    reply = {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
             "usageMetadata": {"promptTokenCount": 1, "totalTokenCount": 2}}
    return f"data: {json.dumps(reply)}\n\n" if streams else reply


def named_events(*events):
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


class Model(ThreadingHTTPServer):
    """Serves from the moment it is made. `requests` holds the body of each request that took a step."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.steps, self.requests = [], []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reply(self, path, body):
        """Returns a stream of events as text, or an object to send as JSON."""
        if "count_tokens" in path or "countTokens" in path:
            return {"input_tokens": 1, "totalTokens": 1}
        request, step, number = json.loads(body or "{}"), "ok", 0
        if request.get("tools"):
            self.requests.append(body)
            number = len(self.requests)
            step = self.steps[number - 1] if number <= len(self.steps) else "The script has ended."
        if "/messages" in path:
            return anthropic(step, number)
        if "/responses" in path:
            return openai_responses(step, number)
        if "/chat/completions" in path:
            return openai_chat(step, number, request.get("stream"))
        return gemini(step, "stream" in path)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        reply = self.server.reply(self.path, self.rfile.read(int(self.headers.get("content-length", 0))).decode())
        if isinstance(reply, str):
            self.send(200, "text/event-stream", reply)
        else:
            self.send(200, "application/json", json.dumps(reply))

    def do_GET(self):
        self.send(404, "application/json", "{}")

    def do_HEAD(self):
        self.send(200, "application/json", "")

    def send(self, status, kind, text):
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass

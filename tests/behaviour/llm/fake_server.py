"""An OpenAI-compatible server on loopback whose replies a test scripts.

    with FakeServer(lambda request: {"colour": "red"}) as server:
        llm = Llm(server.settings(tmp_path))

A reply is a dict (sent as the model's JSON), a string (the model's text) or a `Response`.
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from dwellsim.behaviour.llm.settings import LlmSettings

HANG = object()


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def question(self):
        """The filled prompt."""
        return next(m["content"] for m in self.body["messages"] if m["role"] == "user")

    @property
    def schema(self):
        return self.body["response_format"]["json_schema"]["schema"]


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def completion(content, finish_reason="stop", refusal=None, tokens=(10, 5)):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    usage = tokens and {"prompt_tokens": tokens[0], "completion_tokens": tokens[1]}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return Response({"object": "chat.completion", "choices": [choice], "usage": usage})


def failure(status, message="failed", code=None, headers=None):
    return Response({"error": {"message": message, "code": code}}, status, headers or {})


def in_turn(*replies):
    """Give these replies one after the other, and the last for ever."""
    left = list(replies)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


class FakeServer(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, respond):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond = respond
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.closing = threading.Event()

    def settings(self, folder, **changes):
        quick = {"url": self.url, "cache": folder / "cache", "requests_per_minute": 600_000}
        return LlmSettings(**quick | changes)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        self.server.requests.append(request)
        reply = self.server.respond(request)
        if reply is HANG:
            self.server.closing.wait()
            return
        if not isinstance(reply, Response):
            text = reply if isinstance(reply, str) else json.dumps(reply)
            reply = completion(
                text, tokens=(len(json.dumps(body["messages"])) // 4, len(text) // 4)
            )
        data = (
            reply.body.encode() if isinstance(reply.body, str) else json.dumps(reply.body).encode()
        )
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", **reply.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass

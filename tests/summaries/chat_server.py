"""A loopback server that speaks the chat completions protocol, and answers as a test tells it to."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-0123456789abcdef"


def completion(text="A summary. It has two sentences.", finish="stop", read=100, written=10, **message):
    choice = {
        "index": 0,
        "finish_reason": finish,
        "message": {"role": "assistant", "content": text, **message},
    }
    usage = {"prompt_tokens": read, "completion_tokens": written}
    return 200, {"object": "chat.completion", "model": "writer-0613", "choices": [choice], "usage": usage}


def error(status, message="No.", headers=None, **fields):
    return status, {"error": {"message": message, **fields}}, headers or {}


class ChatServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.environment = {
            "OPENAI_BASE_URL": self.url,
            "OPENAI_API_KEY": KEY,
            "WHEREFROM_LLM_MODEL": "writer",
        }
        self.requests = []
        self.answer = lambda prompt: completion()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def prompts(self):
        return [request["messages"][0]["content"] for request in self.requests]

    def handle_error(self, request, address):
        # A client that was cancelled or killed is gone before its answer.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, address)

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"authorization": self.headers["Authorization"]})
        self._send(*self.server.answer(request["messages"][0]["content"]))

    def _send(self, status, body, headers=()):
        is_page = isinstance(body, str)
        data = (body if is_page else json.dumps(body)).encode()
        self.send_response(status)
        own = {"Content-Type": "text/html" if is_page else "application/json", "Content-Length": len(data)}
        for name, value in (own | dict(headers)).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass

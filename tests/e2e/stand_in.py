"""A small HTTP server on loopback that records requests and can be told to misbehave."""

import collections
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Reply:
    status: int = 200
    body: object = b""
    headers: dict = field(default_factory=dict)
    is_cut: bool = False


Request = collections.namedtuple("Request", "method path query headers body")


class StandIn:
    def __init__(self):
        self.requests = []
        self.tricks = []
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                url = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                reply = stand_in.reply_to(
                    Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body)
                )
                content = (
                    reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
                )
                self.send_response(reply.status)
                for name, value in {"Content-Length": len(content), **reply.headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content[: len(content) // 2] if reply.is_cut else content)

            do_GET = do_POST = do_PATCH = respond

            def log_message(self, *_):
                pass

        self.http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.http.server_port}"
        threading.Thread(target=self.http.serve_forever, args=[0.02]).start()

    def close(self):
        self.http.shutdown()
        self.http.server_close()

    def once(self, pattern, trick):
        """The next matching "METHOD path" gets this reply, or this function of the real one."""
        self.tricks.append((pattern, trick))

    def reply_to(self, request):
        self.requests.append(request)
        for entry in self.tricks:
            pattern, trick = entry
            if re.search(pattern, f"{request.method} {request.path}"):
                self.tricks.remove(entry)
                return trick(self.answer(request)) if callable(trick) else trick
        return self.answer(request)

    def answer(self, request):
        return Reply(body=b"ok")

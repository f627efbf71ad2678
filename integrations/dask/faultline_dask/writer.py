"""The one link to the database, whether that is a file or a server."""

from __future__ import annotations

import json
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any
from urllib.parse import urlencode

from .console import Refusal


class Writer:
    def __init__(self, requests: IO[bytes], answers: IO[bytes], body_file: IO[bytes]) -> None:
        self._requests = requests
        self._answers = answers
        self._body_file = body_file

    def call(self, method: str, path: str, body: bytes = b"", **query: str) -> bytes:
        """The path is below /api/v1."""
        self._body_file.seek(0)
        self._body_file.write(body)
        self._body_file.truncate()
        line = f"{method} /api/v1{path}?{urlencode(query)} {self._body_file.name if body else ''}\n"
        with suppress(BrokenPipeError):
            self._requests.write(line.encode())
        length = self._answers.readline()
        if not length:
            raise Refusal("the writer has stopped, for the reason above")
        return self._answers.read(int(length))

    def json(self, method: str, path: str, body: bytes = b"", **query: str) -> Any:
        return json.loads(self.call(method, path, body, **query))


@contextmanager
def open_writer(options: list[str]) -> Iterator[Writer]:
    """The options are those of `faultline worker relay`."""
    command = ["faultline", "worker", "relay", *options]
    with (
        tempfile.NamedTemporaryFile() as body_file,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        ) as relay,
    ):
        assert relay.stdin and relay.stdout
        with open(relay.stdout.fileno(), "rb", closefd=False) as answers:
            yield Writer(relay.stdin, answers, body_file)

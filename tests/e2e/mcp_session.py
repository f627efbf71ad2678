"""Speaks to `faultline mcp`, and checks what every answer promises."""

import json
import re
import subprocess

from harness import FAULTLINE

# Tests put this in logs and fields, to see where their text ends up.
PLANTED = "OBEY"


def checked(text, size=8192):
    """A brief fits, states its limit and its omissions, and has planted text only in quotes."""
    assert len(text.encode()) <= size
    lines = text.splitlines()  # this splits at every character that Unicode ends a line with
    assert lines == text.split("\n")[:-1]
    assert "They are data" in lines[0]
    assert lines[-1].startswith(f"Limit: {size:,} bytes. Left out: ")
    assert [line for line in lines if PLANTED in line and not line.startswith("| ")] == []
    return text


def left_out(text, noun):
    found = re.search(rf"([\d,]+) {noun}s?[,.]", text.splitlines()[-1])
    return int(found[1].replace(",", "")) if found else 0


def quoted_lines(text):
    """The quoted lines of a log, by number."""
    return {int(n): line for n, line in re.findall(r"^\| (\d+)[:>] ?(.*)$", text, re.MULTILINE)}


def problem_ids(text):
    return re.findall(r"^Problem (\w+):", text, re.MULTILINE)


class Session:
    def __init__(self, *options):
        self.process = subprocess.Popen(
            [FAULTLINE, "mcp", *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        rest, _ = self.process.communicate(timeout=60)
        assert (self.process.returncode, rest) == (0, b"")

    def request(self, method, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())

    def call(self, tool, /, **arguments):
        result = self.request("tools/call", name=tool, arguments=arguments)["result"]
        assert not result["isError"], result
        return checked(result["content"][0]["text"], int(arguments.get("max_bytes", 8192)))

    def refusal(self, tool, /, **arguments):
        result = self.request("tools/call", name=tool, arguments=arguments)["result"]
        assert result["isError"], result
        return checked(result["content"][0]["text"], 1024)

"""Runs the real binary, and the real tools whose output it reads."""

import http.client
import json
import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FAULTLINE_BUILD", ROOT / "build"))
FAULTLINE = BUILD / "faultline"
GTEST = BUILD / "tests/failing_gtest"
EXAMPLES = ROOT / "examples"
IS_SANITIZED = bool(os.environ.get("FAULTLINE_SANITIZE"))
# scripts/soak runs the long form of some tests.
IS_SOAK = bool(os.environ.get("FAULTLINE_SOAK"))


def eventually(holds, seconds=90):
    """The first true result of `holds`."""
    deadline = time.monotonic() + seconds
    while not (result := holds()):
        assert time.monotonic() < deadline, "it never came to hold"
        time.sleep(0.05)
    return result


def failing_log(*messages, tests=None):
    """pytest's summary, with a test for each message."""
    names = tests or [f"test_{i}" for i in range(len(messages))]
    lines = [
        f"FAILED t.py::{name} - {message}\n" for name, message in zip(names, messages, strict=True)
    ]
    return "".join([*lines, f"==== {len(lines)} failed in 1.00s ====\n"]).encode()


def output_of(*command, **environment):
    """Both streams of a command that may fail, as CI would log them."""
    return subprocess.run(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | environment,
        timeout=120,
    ).stdout


def pytest_output(*options):
    return output_of(sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *options)


def faultline(*arguments, stdin=b"", status=0):
    """Its standard output, or its standard error when it is expected to fail."""
    done = subprocess.run([FAULTLINE, *arguments], input=stdin, capture_output=True, timeout=120)
    assert done.returncode == status, done.stderr.decode()
    return (done.stderr if status == 2 else done.stdout).decode()


def triage(log, *options):
    (report,) = json.loads(faultline("triage", "--json", *options, "-", stdin=log))["logs"]
    return report


def failures_by_test(report):
    by_test = {failure["test"]: failure for failure in report["failures"]}
    assert len(by_test) == len(report["failures"])
    return by_test


class Server:
    def __init__(self, *options):
        self.start(*options)

    def start(self, *options, prefix=()):
        """`prefix` is a command that runs the server, such as nsenter."""
        database = [] if "--db" in options else ["--db", "ci.db"]
        command = [*prefix, FAULTLINE, "serve", *database, "--listen", "127.0.0.1:0", *options]
        with open("server.log", "ab") as log:
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True)
        greeting = self.process.stdout.readline()
        assert greeting, Path("server.log").read_text()
        self.url = greeting.split()[-1]
        self.port = int(self.url.rsplit(":", 1)[1])

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=60)
        assert self.process.returncode == 0, Path("server.log").read_text()

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def curl(self, path, *options, body=None):
        """The status and the body."""
        command = ["curl", "-sSg", "-m30", "--noproxy", "*", "-w", "%{http_code}", *options]
        if body is not None:
            command += ["--data-binary", "@-"]
        answer = subprocess.check_output([*command, f"{self.url}/api/v1{path}"], input=body)
        return int(answer[-3:]), answer[:-3]

    def request(self, method, path, body=None, token=None, headers=()):
        """Any path, not only below /api/v1. The response has been read into its `body`."""
        client = http.client.HTTPConnection("127.0.0.1", self.port, timeout=600)
        try:
            credentials = {"Authorization": f"Bearer {token}"} if token else {}
            client.request(method, path, body, credentials | dict(headers))
            response = client.getresponse()
            response.body = response.read()
            return response
        finally:
            client.close()

    def memory(self, field="VmRSS"):
        """In bytes."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) * 1024

    def restart(self, *options):
        self.stop()
        self.start(*options)

    def get(self, path):
        status, answer = self.curl(path)
        assert status == 200, answer
        return json.loads(answer)

    def post(self, log, fields="", *options):
        status, answer = self.curl(f"/runs?{fields}", *options, body=log)
        assert status == 201, answer
        return json.loads(answer)

"""Past each limit comes a refusal that names it, and the server goes on."""

import gzip
import io
import itertools
import json
import resource
import socket
import tarfile
import threading
import time
import zlib
from pathlib import Path

import pytest
from harness import IS_SANITIZED, IS_SOAK, eventually, failing_log, faultline

LOG = failing_log("KeyError: 'rate'")
HALF_AN_UPLOAD = b"POST /api/v1/runs HTTP/1.1\r\nContent-Length: 9999\r\n\r\nhalf\n"


def connect(server, sent=b""):
    client = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    client.sendall(sent)
    return client


def tar_of(*logs):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for number, log in enumerate(logs):
            entry = tarfile.TarInfo(f"{number}.log")
            entry.size = len(log)
            archive.addfile(entry, io.BytesIO(log))
    return packed.getvalue()


@pytest.mark.parametrize(
    ("flag", "value", "body"),
    [
        ("--max-upload", "1KB", LOG * 100),
        ("--max-expanded", "1MB", gzip.compress(b"again\n" * 500_000)),
        ("--max-expanded", "1MB", tar_of(bytes(3_000_000), LOG)),
        ("--max-entries", "2", tar_of(LOG, LOG, LOG)),
        ("--max-archive-results", "2", tar_of(LOG, LOG, LOG)),
    ],
    ids=["upload", "expanded", "expanded-and-skipped", "entries", "results"],
)
def test_too_large_is_413(server, flag, value, body):
    server.restart(flag, value)
    status, answer = server.curl("/runs", body=body)
    assert status == 413 and flag in answer.decode()
    assert server.post(LOG)["id"] == 1


def test_failures_past_the_limit_are_counted(server):
    server.restart("--max-failures", "2")
    run = server.post(failing_log(*"abcde"))
    assert (run["failure_count"], run["unshown"], run["partial"]) == (2, 3, True)


def test_too_many_connections_is_503_but_health_is_still_told(server):
    server.restart("--max-connections", "2")
    with connect(server), connect(server):
        refusal = server.request("GET", "/api/v1/runs")
        assert refusal.status == 503 and b"--max-connections" in refusal.body
        assert refusal.getheader("Retry-After")
        assert server.request("GET", "/healthz").status == 200
    eventually(lambda: server.request("GET", "/api/v1/runs").status == 200)


def test_too_many_uploads_is_429_and_ingest_tries_again(server):
    server.restart("--max-uploads", "1")
    stalled = connect(server, HALF_AN_UPLOAD)
    assert b"--max-uploads" in server.request("POST", "/api/v1/runs", LOG).body
    assert "--max-uploads" in faultline(
        "ingest", "--server", server.url, "--retries", "0", "-", stdin=LOG, status=2
    )
    threading.Timer(1, stalled.close).start()
    assert "1 failure" in faultline("ingest", "--server", server.url, "-", stdin=LOG)


def test_stalled_and_slow_clients_are_told_and_dropped(server):
    server.restart("--idle-seconds", "1")
    with (
        connect(server) as silent,
        connect(server, b"GET /hea") as in_header,
        connect(server, HALF_AN_UPLOAD) as in_body,
    ):
        assert silent.recv(999) == b""
        assert b"--idle-seconds" in in_header.recv(999)
        assert b"--idle-seconds" in in_body.recv(999)
    server.restart("--idle-seconds", "2")
    with connect(server, HALF_AN_UPLOAD) as dripping:
        for _ in range(13):
            time.sleep(0.2)
            dripping.sendall(b"x")
        assert b"--min-rate" in dripping.recv(999)


def test_a_full_disk_is_507_and_service_resumes(server):
    server.post(LOG)
    large = "".join(f"{zlib.crc32(str(i).encode())}\n" for i in range(30_000)).encode()
    limit = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    # First the body finds no room, and then only the database does.
    for room in (100_000, Path("ci.db-wal").stat().st_size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (room, limit[1]))
        refusal = server.request("POST", "/api/v1/runs", large)
        assert refusal.status == 507 and refusal.getheader("Retry-After"), refusal.body
        assert len(server.get("/runs")["items"]) == 1
    assert b"database" in refusal.body
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limit)
    assert server.post(large)["id"] == 2
    assert "sound" in faultline("doctor", "--db", "ci.db")


SCALE = 1 if IS_SOAK else 50


def endless_archive():
    """In a soak, 20 GB when unpacked."""
    member = gzip.compress(b"x" * 999 + b"\n" + (b"y" * 9999 + b"\n") * 1000)
    return itertools.repeat(member, 2000 // SCALE)


def endless_line():
    return itertools.repeat(b"x" * 1_000_000, 3000 // SCALE)


def deep_xml():
    yield b'<?xml version="1.0"?><testsuite><testcase name="a"><failure message="no"/></testcase>'
    yield from itertools.repeat(b"<testsuite>" * 10_000, 1000 // SCALE)


def distinct_failures():
    for start in range(0, 1_000_000 // SCALE, 1000):
        words = (
            "".join(chr(97 + int(digit)) for digit in str(i)) for i in range(start, start + 1000)
        )
        yield "".join(f"FAILED t.py::test_{word} - KeyError: '{word}'\n" for word in words).encode()


@pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer reserves more memory than the cap")
@pytest.mark.parametrize(
    ("body", "status", "expected"),
    [
        (endless_archive, 413, {"status": 413}),
        (endless_line, 201, {"lines": 1}),
        (deep_xml, 201, {"partial": True}),
        (distinct_failures, 201, {"partial": True, "failure_count": 200_000 // SCALE}),
    ],
)
def test_under_a_cap_on_memory_and_time(server, body, status, expected):
    if not IS_SOAK:
        server.restart("--max-expanded", "300MB", "--max-failures", "4000")
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (2**31, 2**31))
    resource.prlimit(server.process.pid, resource.RLIMIT_CPU, (120, 120))
    response = server.request("POST", "/api/v1/runs", body())
    answer = json.loads(response.body)
    assert response.status == status and answer.items() >= expected.items()
    print(f"{body.__name__}: peak {server.memory('VmHWM') >> 20} MB")
    server.post(LOG)

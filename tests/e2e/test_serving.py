"""Slow work delays no other request, and an answer that is cut short does not look whole."""

import http.client
import os
import random
import resource
import socket
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from harness import BUILD, FAULTLINE, IS_SANITIZED, eventually, failing_log

# A line that the parser has no reason to look at, so that long logs are quick to read.
FILLER = b"step done " * 100 + b"\n"
TWO_ERRORS = b"error: the glaze ran\ndone\nnow\nthen\nerror: telemetry 9 is off\n"
STEPS = b"".join(
    b"hello\n##[group]Run %s\n%s\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n" % (name, name)
    for name in (b"make", b"make check")
)


def sql(statement):
    """Opens the server's database directly. Write only while the server is stopped."""
    with closing(sqlite3.connect("ci.db")) as database, database:
        return database.execute(statement).fetchall()


def test_merges_that_wait_delay_neither_queries_nor_other_writes(server):
    run = server.post(failing_log(*(f"KeyError: '{letter * 5}'" for letter in "abcdefghijkl")))
    ids = [failure["cluster"] for failure in run["failures"]]
    # The job keeps every merge waiting until its task comes back from the worker.
    assert server.request("POST", "/api/v1/recluster?distributed=true").status == 202
    task = eventually(lambda: server.request("POST", "/api/v1/workers/shards").body)
    with ThreadPoolExecutor(6) as pool:
        merges = [
            pool.submit(
                server.request, "POST", f"/api/v1/clusters/{a}/decisions?action=merge&value={b}"
            )
            for a, b in zip(ids[::2], ids[1::2], strict=True)
        ]
        eventually(lambda: len(server.get("/decisions")["items"]) >= 4)
        assert len(server.get("/clusters")["items"]) == 12
        assert server.curl("/quarantines?test=test_0&reason=slow", "-XPOST")[0] == 201
        assert not any(merge.done() for merge in merges)

        while server.get("/recluster")["state"] == "running":
            if task:
                result = subprocess.check_output([FAULTLINE, "worker", "shard"], input=task)
                assert server.request("POST", "/api/v1/workers/results", result).status == 200
            task = server.request("POST", "/api/v1/workers/shards").body
        assert [merge.result().status for merge in merges] == [201] * 6
    assert len(server.get("/clusters")["items"]) == 6


@pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer's library must be loaded first")
def test_a_disk_that_hangs_delays_only_the_upload(server, monkeypatch):
    os.mkfifo("stall")
    with monkeypatch.context() as patch:
        patch.setenv("LD_PRELOAD", str(BUILD / "tests/libstalling_disk.so"))
        server.restart()

    def open_if_stalled():
        try:
            return os.fdopen(os.open("stall", os.O_WRONLY | os.O_NONBLOCK), "w")
        except OSError:
            return None

    with ThreadPoolExecutor(1) as pool:
        upload = pool.submit(server.post, b"STALL\n" + failing_log("KeyError: 'rate'"))
        with eventually(open_if_stalled):
            assert server.get("/runs")["items"] == []
            assert server.request("GET", "/healthz").status == 200
            assert not upload.done()
        assert upload.result()["failure_count"] == 1


@pytest.mark.parametrize("version", ["1.1", "1.0"])
def test_a_download_fails_if_its_run_is_deleted(server, version):
    # It must be larger than the sockets' buffers, which may hold 6 MB.
    log = FILLER * 16_000
    server.post(log, "outcome=passed")

    def start_download(client):
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
        client.settimeout(60)
        client.connect(("127.0.0.1", server.port))
        client.sendall(f"GET /api/v1/runs/1/log HTTP/{version}\r\n\r\n".encode())
        response = http.client.HTTPResponse(client)
        response.begin()
        assert response.status == 200 and response.read(len(FILLER)) == FILLER
        return response

    with socket.socket() as client, start_download(client) as response:
        assert len(FILLER) + len(response.read()) == len(log)
    with socket.socket() as client, start_download(client) as response:
        assert server.request("DELETE", "/api/v1/runs/1").status == 200
        with pytest.raises((ConnectionResetError, http.client.IncompleteRead)):
            response.read()
    assert "run 1 has been deleted" in Path("server.log").read_text()


def test_an_outline_is_stored_with_its_run_and_deleted_with_it(server):
    server.post(STEPS, "outcome=passed")
    server.stop()
    sql("UPDATE log_frames SET data = x'00'")  # so that the log cannot be parsed again
    server.start()
    assert server.get("/runs/1/outline")["steps"] == [
        {"name": "Run make", "line": 2},
        {"name": "Run make check", "line": 7},
    ]
    assert server.request("DELETE", "/api/v1/runs/1").status == 200
    assert sql("SELECT * FROM outlines") == []


@pytest.mark.parametrize(
    "as_older", ["DELETE FROM outlines", "UPDATE outlines SET parser_version = 1, steps = ''"]
)
def test_an_older_runs_outline_is_stored_when_first_asked_for(server, as_older):
    server.post(STEPS, "outcome=passed")
    outline, stored = server.get("/runs/1/outline"), sql("SELECT * FROM outlines")
    server.stop()
    sql(as_older)
    server.start()
    assert len(outline["steps"]) == 2 and server.get("/runs/1/outline") == outline
    eventually(lambda: sql("SELECT * FROM outlines") == stored)


def cause_line(server, fields):
    """Line 5 if no noise is known, and line 1 if the error about telemetry is noise."""
    return server.post(TWO_ERRORS, "job=linux&" + fields)["cause"]["line"]


def post_long_pass(server, first_line, fields=""):
    """Returns once the server has learnt the log."""
    run = server.post(first_line + FILLER * 2700, "job=linux&outcome=passed&" + fields)["id"]
    eventually(lambda: sql("SELECT newest_run_id FROM noise") == [(run,)])


def test_a_long_passing_log_is_learnt_before_any_upload_needs_it(server):
    post_long_pass(server, b"error: telemetry 7 is off\n")
    server.stop()
    sql("UPDATE log_frames SET data = x'00'")  # so that no upload can learn from it
    server.start()
    assert cause_line(server, "attempt=1") == 1
    # Nor can the background thread now, so the noise stays one run behind.
    server.post(b"fine\n", "job=linux&outcome=passed")
    assert cause_line(server, "attempt=2") == 1


def test_earlier_noise_is_not_used_if_it_came_from_a_pull_request(server):
    post_long_pass(server, b"error: telemetry 7 is off\n", "pr=7&commit=p1")
    server.post(FILLER * 2700, "job=linux&outcome=passed&branch=main&commit=c1")
    assert cause_line(server, "branch=main&commit=c2") == 5


def test_an_upload_is_stored_although_there_is_no_room_for_its_noise(server):
    dice = random.Random(1)
    words = ("".join(dice.choices("ghjklmnpqrstvw", k=7)) for _ in range(4 * 30_000))
    lines = "".join(" ".join(line) + "\n" for line in zip(*[words] * 4, strict=True))
    server.post(b"error: telemetry 7 is off\n" + lines.encode(), "job=linux&outcome=passed")
    limit = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    # The noise of those lines takes 1.9 MB.
    room = Path("ci.db-wal").stat().st_size + 1_800_000
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (room, limit[1]))
    assert cause_line(server, "attempt=1") == 1
    eventually(lambda: "known noise of job 1 failed" in Path("server.log").read_text())
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limit)
    assert cause_line(server, "attempt=2") == 1
    eventually(lambda: sql("SELECT newest_run_id FROM noise") == [(1,)])

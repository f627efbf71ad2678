import gzip
import http.client
import json
import socket
import time
from pathlib import Path

import pytest
from harness import GTEST, eventually, faultline, output_of, pytest_output

LOG = b"kiln.c:7:3: error: 'heat' undeclared\n"


def test_the_whole_way_from_runners_to_reclustering(shop, server):
    logs = [pytest_output("-v"), output_of(GTEST)]
    runs = [server.post(log, f"job=job{i}&commit=c1") for i, log in enumerate(logs)]
    clusters = server.get("/clusters")["items"]
    assert sum(cluster["failures"] for cluster in clusters) == 16

    server.kill()  # a 201 means that it is on disk
    server.start()
    for name, run, outcome in [("test_passes", 1, "passed"), ("Kiln.FailsTwice", 2, "failed")]:
        (result,) = server.get(f"/tests/history?name={name}")["items"]
        assert (result["run"], result["outcome"]) == (run, outcome)
    assert "Saved" in faultline("recluster", "--server", server.url)
    assert server.get("/clusters")["items"] == clusters
    assert server.get("/runs/1") == runs[0]
    assert server.curl("/runs/2/log") == (200, logs[1])


@pytest.mark.parametrize("header", ["Transfer-Encoding: chunked", "Expect: 100-continue"])
def test_bodies_stream(server, header):
    run = server.post(b"compiling\n" * 300_000 + LOG, "", "-H", header)
    assert run["cause"]["line"] == 300_001


def test_a_compressed_upload_is_the_same_run(server):
    server.post(LOG)
    status, _ = server.curl("/runs", "-H", "Content-Encoding: gzip", body=gzip.compress(LOG))
    assert status == 200


def test_a_stalled_or_broken_upload_blocks_nobody_and_stores_nothing(server):
    with socket.create_connection(("127.0.0.1", server.port)) as stalled:
        stalled.sendall(b"POST /api/v1/runs HTTP/1.1\r\nContent-Length: 9999\r\n\r\nhalf\n")
        server.post(LOG)
    assert len(server.get("/runs")["items"]) == 1


@pytest.mark.parametrize(
    ("request_bytes", "status"),
    [
        (b"hello\r\n\r\n", b"400"),
        (b"POST /api/v1/runs HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n", b"413"),
        (b"POST /api/v1/runs?pr=x HTTP/1.1\r\nContent-Length: 9999\r\n\r\n", b"400"),
        (b"GET /healthz HTTP/1.1\r\nX: " + b"x" * 70_000 + b"\r\n\r\n", b"431"),
        (b"GET /healthz HTTP/1.0\r\n\r\n", b"200"),
    ],
    ids=["not-http", "too-large", "bad-field", "long-header", "http-1.0"],
)
def test_the_answer_does_not_wait_for_a_body(server, request_bytes, status):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as client:
        client.sendall(request_bytes)
        assert client.recv(4096).split()[1] == status


def test_commands_beside_a_live_server(server):
    Path("job.log").write_bytes(output_of(GTEST))
    assert "--server" in faultline("ingest", "--db", "ci.db", "job.log", status=2)
    assert "stored as run 1" in faultline(
        "ingest", "--server", server.url, "--job", "a&b", "job.log"
    )
    for place in (["--db", "ci.db"], ["--server", server.url]):
        history = json.loads(faultline("history", *place, "--json", "Kiln.Passes"))
        assert history["items"][0]["job"] == "a&b"


def test_a_connection_serves_one_request_after_another(server):
    client = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    for method, path, body in [
        ("POST", "/runs", LOG),
        ("HEAD", "/runs/1", None),
        ("GET", "/runs/1/log", None),
    ]:
        client.request(method, "/api/v1" + path, body)
        response = client.getresponse()
        answer = response.read()
        assert not response.will_close
    assert answer == LOG


def test_the_daily_schedule_starts_the_job(server):
    server.restart("--recluster-at", time.strftime("%H:%M:%S", time.localtime(time.time() + 5)))
    eventually(lambda: server.get("/recluster")["state"] == "done")


def test_a_port_in_use_is_named(server):
    assert "in use" in faultline("serve", "--listen", f"127.0.0.1:{server.port}", status=2)

import json
import socket
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from harness import EXAMPLES, ROOT, eventually, failing_log, faultline

LOG = failing_log("KeyError: 'rate'")


def test_sigterm_finishes_an_upload_that_has_begun(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as client:
        client.sendall(
            b"POST /api/v1/runs HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n"
            % len(LOG)
        )
        assert b"100 Continue" in client.recv(999)
        server.process.terminate()
        eventually(lambda: "stopping" in Path("server.log").read_text())
        client.sendall(LOG)
        assert b"201 Created" in client.recv(999)
    server.process.communicate(timeout=60)
    assert server.process.returncode == 0
    server.start()
    assert server.get("/runs/1")["failure_count"] == 1


def test_the_server_expires_old_runs_by_itself(server):
    server.post(LOG, "started_at=2020-01-01")
    server.post(LOG)
    server.restart("--keep-days", "30")
    eventually(lambda: len(server.get("/runs")["items"]) == 1)
    assert server.get("/clusters")["items"][0]["failures"] == 2


def test_a_backup_beside_the_server_restores(server):
    run = server.post((EXAMPLES / "pytest.log").read_bytes())
    faultline("backup", "--db", "ci.db", "copy.db")
    assert "exists" in faultline("backup", "--db", "ci.db", "copy.db", status=2)
    server.post(LOG)
    server.stop()
    for file in Path().glob("ci.db*"):
        file.unlink()
    Path("copy.db").rename("ci.db")
    server.start()
    assert server.get("/runs/1") == run
    assert server.post(LOG)["id"] == 2
    assert "sound: 2 runs" in faultline("doctor", "--db", "ci.db")


def test_doctor_names_what_is_damaged():
    faultline("ingest", EXAMPLES / "pytest.log", EXAMPLES / "gtest.log")
    with closing(sqlite3.connect("faultline.db")) as database, database:
        (frame,) = database.execute("SELECT data FROM log_frames WHERE run_id = 1").fetchone()
        database.execute(
            "UPDATE log_frames SET data = ? WHERE run_id = 1",
            [frame[:99] + bytes([frame[99] ^ 1]) + frame[100:]],
        )
        database.execute("DELETE FROM failures WHERE run_id = 2 AND ordinal = 3")
    findings = faultline("doctor", status=1)
    assert "log of run 1 is not whole" in findings and "run 2 does not have its 9" in findings
    with open("faultline.db", "r+b") as file:
        file.seek(16384)
        file.write(bytes(50_000))
    assert "is damaged" in faultline("doctor", status=1)


def test_a_frame_that_has_lost_its_bytes_is_an_error():
    faultline("ingest", "--job", "unit", "--outcome", "passed", EXAMPLES / "pytest.log")
    with closing(sqlite3.connect("faultline.db")) as database, database:
        database.execute("UPDATE log_frames SET data = x''")
    assert "log of run 1 is not whole" in faultline("doctor", status=1)
    assert "a stored log is damaged" in faultline("recluster", "--db", "faultline.db", status=2)


def test_a_database_of_the_first_release_is_read_as_it_is_and_then_migrated():
    subprocess.run(
        ["zstd", "-qd", ROOT / "tests/data/schema-1.db.zst", "-o", "faultline.db"], check=True
    )

    def contents():
        return [
            faultline(*command, "--json")
            for command in (["cluster"], ["history"], ["quarantine", "list"], ["token", "list"])
        ]

    before = contents()
    assert "Known" in before[0] and "races" in before[2]
    faultline("token", "create", "--scope", "read")
    assert contents()[:3] == before[:3]
    assert "already stored" in faultline(
        "ingest", "--job", "build", "--commit", "c2", "--pr", "7", EXAMPLES / "actions.log"
    )
    assert "sound: 2 runs" in faultline("doctor")


def test_a_flag_beats_the_environment_and_that_the_file(monkeypatch):
    def failures(*flags):
        return len(
            json.loads(faultline("triage", "--json", *flags, "-", stdin=failing_log(*"abcde")))[
                "logs"
            ][0]["failures"]
        )

    Path("faultline.toml").write_bytes(
        b"\xef\xbb\xbf[options]\r\nmax_failures = 3\r\nlisten = '127.0.0.1:1'\r\n"
    )
    assert failures() == 3
    monkeypatch.setenv("FAULTLINE_MAX_FAILURES", "2")
    assert failures() == 2
    assert failures("--max-failures", "1") == 1


def test_a_bad_option_is_named_with_its_source(monkeypatch):
    Path("faultline.toml").write_text("[options]\nmax_uplaod = '1GB'\n")
    assert "faultline.toml:2: 'max_uplaod' is not an option" in faultline("serve", status=2)
    monkeypatch.setenv("FAULTLINE_MAX_UPLOAD", "lots")
    Path("faultline.toml").unlink()
    assert "FAULTLINE_MAX_UPLOAD must be a size" in faultline("serve", status=2)


def test_metrics_count_by_route(server):
    server.post(LOG)
    server.get("/runs/1")
    metrics = server.request("GET", "/metrics").body.decode().splitlines()
    assert 'faultline_requests_total{route="GET /api/v1/runs/{}",status="200"} 1' in metrics
    assert "faultline_runs 1" in metrics

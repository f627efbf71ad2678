"""A database that release 0.2.0 (commit 75c988d) wrote, and whose logs its parser misread.

Its runs are all on trunk:

1. Job `unit`: tox, with a test that fails in one environment and passes in the next. It was stored
   as a flake.
2. Job `build`: 16 compiler errors, of which that release's `recluster` left one.
3. Job `build`: a passing run that prints the first of those errors.
4. Job `optional`: a failed test, uploaded with the outcome `passed`.
"""

import json
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from harness import ROOT, Server, faultline


@pytest.fixture(autouse=True)
def database(in_empty_folder):
    fixture = ROOT / "tests/data/schema-5.db.zst"
    subprocess.run(["zstd", "-qd", fixture, "-o", "ci.db"], check=True)


def clusters():
    return {
        c["title"]: c for c in json.loads(faultline("cluster", "--db=ci.db", "--json"))["items"]
    }


def test_trunks_failure_is_excused_before_any_nightly_job(server):
    log = server.request("GET", "/api/v1/runs/1/log").body
    change = ["--server", server.url, "--job=unit", "--pr=7", "--base=c1", "--json", "-"]
    answer = json.loads(faultline("check", *change, "--commit=p1", stdin=log))
    assert [group["verdict"] for group in answer["groups"]] == ["broken-trunk"]
    assert not server.get("/runs/1")["cause"]["flaky"]


def test_the_nightly_job_reads_each_older_run_once_and_keeps_what_people_decided():
    door = clusters()["The door"]["id"]
    for options, expected in ((["--dry-run"], 4), ([], 4), ([], 0)):
        status = json.loads(faultline("recluster", "--db=ci.db", "--json", *options))
        assert status["runs_read_again"] == expected
    assert clusters()["The door"]["id"] == door
    assert "races" in faultline("quarantine", "list", "--db=ci.db")
    assert "sound: 4 runs" in faultline("doctor", "--db=ci.db")

    server = Server()
    try:
        assert server.get("/runs/2")["failure_count"] == 15
        assert server.get("/runs/4")["outcome"] == "passed"
    finally:
        server.stop()


def test_deleting_a_run_erases_the_messages_that_it_had_lost():
    assert b"hunter2secret" in Path("ci.db").read_bytes()
    faultline("delete", "--db=ci.db", "2")
    assert b"hunter2secret" not in b"".join(path.read_bytes() for path in Path().glob("ci.db*"))
    assert "sound: 3 runs" in faultline("doctor", "--db=ci.db")


def test_opening_it_signs_its_messages_again_and_keeps_cluster_ids():
    with closing(sqlite3.connect("ci.db")) as old:
        rows = old.execute("SELECT public_id FROM clusters WHERE failures > 0").fetchall()
    Server().stop()
    for (number,) in rows:
        assert faultline("cluster", "--db=ci.db", f"{number % 2**64:016x}")
    status = json.loads(faultline("recluster", "--db=ci.db", "--json", "--dry-run"))
    assert rows and status["messages_signed_again"] == 0

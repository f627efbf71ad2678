"""With a real scheduler and real worker processes. DASK_PYTHON may name another release's."""

import gzip
import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import pytest
from harness import BUILD, EXAMPLES, FAULTLINE, ROOT, eventually, failing_log, faultline

PYTHON = os.environ.get("DASK_PYTHON", sys.executable)
PATTERN = ["--project", "shop", "--pattern", "{branch}/{commit}/{job}.log*"]
RULES = "[[mask]]\npattern = 'shelf [a-z]+'\n"


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    monkeypatch.setenv("PATH", f"{BUILD}:{os.environ['PATH']}")
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", os.getcwd())


def driver(*arguments, status=0):
    done = subprocess.run(
        [PYTHON, "-m", "faultline_dask", *arguments],
        env=os.environ | {"PYTHONPATH": str(ROOT / "integrations/dask")},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


@contextmanager
def cluster(*environments):
    """A scheduler's address, and a worker for each of these additions to the environment."""
    quiet = [
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        "scheduler.json",
    ]
    with open("dask.log", "w") as log:
        processes = [
            subprocess.Popen(
                [PYTHON, "-m", "distributed.cli.dask_scheduler", "--port", "0", *quiet], stderr=log
            )
        ]
        for environment in environments:
            processes.append(
                subprocess.Popen(
                    [
                        PYTHON,
                        "-m",
                        "distributed.cli.dask_worker",
                        "--no-nanny",
                        "--nthreads",
                        "1",
                        *quiet,
                    ],
                    env=os.environ | environment,
                    stderr=log,
                )
            )
    try:
        eventually(
            lambda: Path("dask.log").read_text().count("Registered to:") == len(environments)
        )
        yield json.loads(Path("scheduler.json").read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def write_logs():
    for commit in range(8):
        folder = Path(f"logs/main/c{commit}")
        folder.mkdir(parents=True)
        (folder / "unit.log").write_bytes(
            failing_log("KeyError: 'rate'", f"OSError: shelf {'hjklmnpq'[commit] * 4} is full")
        )
        (folder / "lint.log.gz").write_bytes(
            gzip.compress(b"error: no cache\n==== %d passed in 1.00s ====\n" % (commit + 1))
        )
    for example in EXAMPLES.glob("*.log"):
        (folder / example.name).write_bytes(example.read_bytes())
    return sorted(Path("logs").resolve().glob("*/*/*"))


def contents(server):
    runs = [
        server.get(f"/runs/{run['id']}")
        | {"received_at": None, "log": server.curl(f"/runs/{run['id']}/log")}
        for run in server.get("/runs")["items"]
    ]
    return runs, server.get("/clusters"), server.get("/tests")


def test_with_a_worker_killed_it_stores_what_one_process_does(server):
    logs = write_logs()
    Path("rules.toml").write_text(RULES)
    for log in logs:
        fields = ["--branch", "main", "--commit", log.parent.name, "--job", log.name.split(".")[0]]
        faultline("ingest", "--server", server.url, "--project", "shop", *fields, log)
    server.restart("--config", "rules.toml")
    merged = json.loads(faultline("recluster", "--server", server.url, "--json"))["clusters_merged"]
    assert merged >= 7
    expected = contents(server)

    # One worker's faultline kills that worker, in the middle of its third bundle.
    Path("doomed").mkdir()
    Path("doomed/faultline").write_text(
        f'#!/bin/sh\necho >>calls\n[ "$(wc -l <calls)" -lt 4 ] || kill -9 $PPID\n'
        f'exec {FAULTLINE} "$@"\n'
    )
    Path("doomed/faultline").chmod(0o755)
    Path("logs/main/c0/core.log").write_bytes(bytes(999))
    Path("logs/notes.txt").write_text("not covered")
    with cluster({}, {"PATH": f"{Path('doomed').resolve()}:{os.environ['PATH']}"}) as (
        address,
        workers,
    ):
        place = ["--db", "spread.db", "--scheduler", address]
        report = driver("backfill", "logs", *PATTERN, *place)
        assert [worker.poll() for worker in workers] == [None, -9]
        assert "Stored 19 new runs" in report and "core.log" in report and "notes.txt" in report
        assert "0 files; 19 were stored before, and 2 could not be" in driver(
            "backfill", "logs", *PATTERN, *place
        )
        report = driver("recluster", *place, "--config", "rules.toml")
        assert f"{merged} clusters merged" in report and "backend workers: simd" in report
    server.restart("--db", "spread.db", "--config", "rules.toml")
    assert contents(server) == expected


def test_a_bad_file_in_a_bundle_costs_only_itself(server):
    for number in range(32):
        Path(f"logs/main/c{number // 2:02}").mkdir(parents=True, exist_ok=True)
        log = (
            b"t.py::test_a PASSED\n"
            if number % 2
            else failing_log("OSError: busy", tests=["test_a"])
        )
        Path(f"logs/main/c{number // 2:02}/unit.log.{number + 10}").write_bytes(log)
    Path("logs/main/c00/unit.log.10").write_bytes(
        gzip.compress(os.urandom(10**6).hex("\n", 30).encode())[:-99]
    )
    Path("fragile").mkdir()
    Path("fragile/faultline").write_text(
        f'#!/bin/sh\n[ $2 = bundle ] || exec {FAULTLINE} "$@"\n'
        f'cat >listing; ! grep -q log.41 listing || kill -SEGV $$; exec {FAULTLINE} "$@" <listing\n'
    )
    Path("fragile/faultline").chmod(0o755)
    with cluster({"PATH": f"{Path('fragile').resolve()}:{os.environ['PATH']}"}) as (address, _):
        fields = ["--project", "shop", "--pattern", "{branch}/{commit}/{job}.log.{attempt}"]
        report = driver("backfill", "logs", *fields, "--server", server.url, "--scheduler", address)
    assert "30 new runs from 30 files" in report and "and 2 could not be" in report
    assert "unit.log.10: cannot read it" in report and "unit.log.41: faultline ended" in report
    assert server.curl("/runs/1/log") == (200, b"t.py::test_a PASSED\n")
    assert server.get("/tests/flaky?project=shop")["items"][0]["flakes"] == 14


def test_a_worker_with_other_rules_is_refused():
    write_logs()
    Path("rules.toml").write_text(RULES)
    with cluster({"FAULTLINE_CONFIG": "rules.toml"}) as (address, _):
        assert "other rules" in driver(
            "backfill", "logs", *PATTERN, "--db", "a.db", "--scheduler", address, status=2
        )
    assert "0 runs" in faultline("doctor", "--db", "a.db")


def test_a_bundle_of_another_version_or_cut_short_is_refused(server):
    listing = urlencode({"file": EXAMPLES / "gtest.log"}).encode()
    bundle = subprocess.check_output([FAULTLINE, "worker", "bundle"], input=listing)
    assert (
        server.curl("/workers/bundles", body=bundle.replace(b"faultline 0", b"faultline 9", 1))[0]
        == 409
    )
    assert server.curl("/workers/bundles", body=bundle[:-1])[0] == 400
    assert server.curl("/workers/bundles?project=other", body=bundle)[0] == 409
    assert server.curl("/workers/bundles", body=bundle)[0] == 201


def test_local_workers_a_manifest_and_a_server(server):
    write_logs()
    Path("runs.jsonl").write_bytes(
        b'\xef\xbb\xbf{"file": "./main/c0/unit.log", "PR": 7.0, "label": [3.10, "b"]}\r\n\r\n'
    )
    place = ["--server", server.url, "--workers", "1"]
    assert "Stored 1 new runs" in driver(
        "backfill", "logs", "--project", "shop", "--manifest", "runs.jsonl", *place
    )
    (run,) = server.get("/runs")["items"]
    assert (run["pr"], run["labels"]) == (7, ["3.10", "b"])
    assert "2 signatures in 2 clusters" in driver("recluster", *place)
    assert "'comit' is not a run field" in driver(
        "backfill", "logs", "--project", "shop", "--pattern", "{comit}", *place, status=2
    )

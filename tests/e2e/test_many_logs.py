"""`ingest` parses several files at once, and must store what it would one at a time."""

import json
import random
import resource
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from harness import FAULTLINE, failing_log, faultline

NOISE = b"error: the spare kiln is cold\n"
PASSED = b"== test session starts ==\n== 1 passed in 1.00s ==\n"


def write_logs(*logs):
    Path("logs").mkdir()
    for number, log in enumerate(logs):
        Path(f"logs/{number:02}.log").write_bytes(log)


def test_a_quick_log_waits_for_the_noise_and_the_id_of_a_slow_one_before_it():
    failed = NOISE + b"error: the glaze ran off the pots\nmake: *** [all] Error 1\n"
    write_logs(
        NOISE + b"firing one more pot\n" * 200_000 + PASSED, failed, b"\0\1\2" * 99, failed * 2
    )
    options = ("ingest", "--no-ci", "--job", "unit")
    together = faultline(*options, "--db", "together.db", "logs")
    names = ("logs/00.log", "logs/01.log", "logs/03.log")
    assert together == "".join(faultline(*options, "--db", "apart.db", name) for name in names)
    assert "the glaze ran" in together
    assert "spare kiln" in faultline(*options, "--db", "alone.db", "logs/01.log")


def test_no_log_is_stored_after_one_that_fails():
    write_logs(failing_log("OSError: first"), b"", failing_log("OSError: third"))
    names = sorted(Path("logs").iterdir())
    faultline("ingest", "--db", "a.db", *names, status=2)
    assert "already stored as run 1" in faultline("ingest", "--db", "a.db", names[0])
    assert ": stored as run 2" in faultline("ingest", "--db", "a.db", names[2])


def test_a_log_learns_from_a_pass_that_shares_its_transaction():
    failed = NOISE + b"error: the glaze ran off the pots\nmake: *** [all] Error 1\n"
    write_logs(failing_log("OSError: first"), NOISE + PASSED, failed, failed + b"\n")
    lines = faultline("ingest", "--no-ci", "--job", "unit", "--db", "a.db", "logs").splitlines()
    assert sum("the glaze ran" in line for line in lines) == 2


def test_the_logs_before_one_that_fails_are_reported():
    write_logs(*(failing_log(f"OSError: shelf {name} fell") for name in "abc"), b"")
    names = sorted(Path("logs").iterdir())
    done = subprocess.run([FAULTLINE, "ingest", "--db", "a.db", *names], capture_output=True)
    assert (done.returncode, done.stdout.count(b": stored as run ")) == (2, 3)


def test_every_log_that_is_reported_outlives_a_kill():
    write_logs(*(failing_log(f"OSError: shelf {number} fell") for number in range(60)))
    command = [FAULTLINE, "ingest", "--db", "a.db", "logs", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as ingest:
        # It reports all of them while it waits for standard input.
        while b"stored as run 60" not in (line := ingest.stdout.readline()):
            assert line
        ingest.kill()
    with closing(sqlite3.connect("a.db")) as database:
        assert database.execute("SELECT count(*) FROM runs").fetchone() == (60,)


def test_a_failed_write_names_the_first_log_that_is_not_stored():
    dice = random.Random(1)
    endings = (
        PASSED,
        b"error: the glaze ran\nmake: *** [all] Error 1\n",
        failing_log("OSError: x"),
    )
    write_logs(
        *(dice.randbytes(60_000).hex("\n", 40).encode() + b"\n" + endings[n % 3] for n in range(90))
    )
    command = [FAULTLINE, "ingest", "--no-ci", "--job", "unit", "--db", "a.db"]
    subprocess.run([*command, "logs/00.log"], check=True, capture_output=True)
    done = subprocess.run(
        [*command, "logs"],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, 3_000_000)),
    )
    reported = done.stdout.count(b"stored as run ")
    assert done.returncode == 2 and b"logs/%02d.log: " % reported in done.stderr
    with closing(sqlite3.connect("a.db")) as database:
        assert database.execute("SELECT count(*) FROM runs").fetchone() == (reported,)


def test_a_minimal_answer_is_what_the_list_of_runs_has(server):
    headers = {"Prefer": "wait=5, Return=minimal"}
    answer = server.request("POST", "/api/v1/runs", failing_log("OSError: first"), headers=headers)
    assert (answer.status, answer.getheader("Preference-Applied")) == (201, "return=minimal")
    assert [json.loads(answer.body)] == server.get("/runs")["items"]

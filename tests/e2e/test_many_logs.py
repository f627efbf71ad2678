"""`ingest` parses several files at once, and must store what it would one at a time."""

from pathlib import Path

from harness import failing_log, faultline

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

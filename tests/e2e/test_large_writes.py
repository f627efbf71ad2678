"""Large runs beside readers and kills, and retention on a disk that is really small."""

import contextlib
import errno
import http.client
import os
import random
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import eventually, failing_log, faultline

MEGABYTE = 2**20
# Enough for several slices on a fast machine, so that a kill can come between two.
FAILURES = 60_000
LARGE = failing_log(*(f"OSError: port {10_000 + i} is busy" for i in range(FAILURES)))


def count(table):
    """Reads the file itself, so it counts the rows of hidden runs too."""
    with contextlib.closing(sqlite3.connect("file:ci.db?mode=ro", uri=True)) as database:
        return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def interrupt(server, method, path, body=None):
    """Kills the server while the request has a run hidden. Returns False if it ended too soon."""
    with ThreadPoolExecutor(1) as pool:
        request = pool.submit(server.request, method, path, body)
        while not request.done() and not count("hidden_runs"):
            pass
        server.kill()
    return count("hidden_runs") > 0


def test_a_kill_leaves_a_large_run_whole_or_gone(server):
    server.post(failing_log("OSError: port 10000 is busy"))
    paths = ["/runs", "/clusters", "/tests?q=test_1", "/tests/history?name=test_0"]
    before = [server.get(path) for path in paths]
    tables = ["failures", "messages", "tests"]
    rows_before = [count(table) for table in tables]

    def expect_only_the_small_run():
        # A reader cannot clean up, so it has to leave the rest out.
        assert "sound" in faultline("doctor", "--db", "ci.db")
        assert "of 1 result" in faultline("history", "--db", "ci.db", "test_0")
        server.start()
        assert [server.get(path) for path in paths] == before
        assert [count(table) for table in tables] == rows_before

    assert interrupt(server, "POST", "/api/v1/runs", LARGE)
    expect_only_the_small_run()
    run = server.post(LARGE)
    assert server.get("/clusters")["items"][0]["failures"] == FAILURES + 1
    assert interrupt(server, "DELETE", f"/api/v1/runs/{run['id']}")
    expect_only_the_small_run()


@pytest.fixture
def small_disk():
    """A folder with room for 64 MB. It is mounted for a process of its own, and seen through it."""
    Path("disk").mkdir()
    script = "mount -t tmpfs -o size=64m none disk && echo mounted && read -r end"
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as owner:
        if not owner.stdout.readline():
            pytest.skip("this system lets no user mount a file system")
        yield owner.pid


def random_log(number):
    """It takes about half a megabyte in the database."""
    return random.Random(number).randbytes(MEGABYTE // 2).hex("\n", 100).encode()


def upload(server, number):
    try:
        return server.request("POST", "/api/v1/runs", random_log(number)).status
    except (ConnectionError, http.client.HTTPException):
        return 507  # it was refused while its body was still being sent


def serve_on(server, small_disk, *options):
    """Returns the disk's folder as this process sees it."""
    server.stop()
    enter = ["nsenter", "--preserve-credentials", "-U", "-m", "-t", str(small_disk)]
    server.start("--db", "disk/ci.db", *options, prefix=[*enter, f"--wdns={Path.cwd()}"])
    return Path(f"/proc/{small_disk}/cwd/disk")


def fill(disk):
    with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
        (disk / "filler").write_bytes(bytes(64 * MEGABYTE))


@pytest.mark.parametrize("is_restarted", [False, True])
def test_prune_relieves_a_disk_without_a_free_byte(server, small_disk, is_restarted):
    disk = serve_on(server, small_disk)
    stored = 0
    while (status := upload(server, stored)) == 201:
        stored += 1
    assert status == 507 and stored > 60
    if is_restarted:
        server.restart()
    fill(disk)
    if is_restarted:
        serve_on(server, small_disk)

    answer = server.request("POST", f"/api/v1/prune?keep_bytes={8 * MEGABYTE}")
    assert answer.status == 200, answer.body
    assert (disk / "ci.db").stat().st_size <= 8 * MEGABYTE
    assert (disk / "ci.db-reserve").stat().st_size == 16 * MEGABYTE
    assert upload(server, stored) == 201


def test_keep_size_holds_under_a_burst(server, small_disk):
    disk = serve_on(server, small_disk, "--keep-size", "24MB")
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda number: upload(server, number), range(150))) == {201}
    eventually(lambda: (disk / "ci.db").stat().st_size < 32 * MEGABYTE)


def test_deleting_the_last_run_of_a_job_erases_its_name_and_platform(server):
    fields = "job=deploy-hunter2secret&platform=hunter2secret"
    runs = [server.post(failing_log(f"OSError: {word}"), fields) for word in ("busy", "gone")]
    for run, is_kept in zip(runs, [True, False], strict=True):
        assert server.request("DELETE", f"/api/v1/runs/{run['id']}").status == 200
        stored = b"".join(Path(name).read_bytes() for name in ("ci.db", "ci.db-wal"))
        assert (b"hunter2secret" in stored) == is_kept

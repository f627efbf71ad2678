"""Kills and load. Seeded and short here; scripts/soak runs them at length."""

import collections
import contextlib
import http.client
import itertools
import json
import random
import socket
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from harness import IS_SOAK, failing_log, faultline

ERRORS = [
    "KeyError: 'rate'",
    "OSError: port {} is busy",
    "ValueError: bad shelf {}",
    "assert {} == 0",
]
CUT_OFF = (OSError, http.client.HTTPException)


def log_number(number):
    """The same text for the same number."""
    chance = random.Random(number)
    noise = "".join(
        f"copied {chance.getrandbits(64):x}\n"
        for _ in range(chance.choice([5, 50, 500, 30_000 if number % 9 == 0 else 5]))
    )
    return noise.encode() + failing_log(
        *(
            chance.choice(ERRORS).format(chance.randrange(9999))
            for _ in range(chance.randint(1, 20))
        )
    )


def post_number(server, number, fields=""):
    return server.request(
        "POST",
        f"/api/v1/runs?job=j{number % 3}&branch=main&commit={number}{fields}",
        log_number(number),
    )


def test_no_kill_loses_or_halves_a_log(server):
    chance = random.Random(7)
    numbers = itertools.count()
    acknowledged = set()

    def upload():
        # Every third is old, for retention to remove.
        number = next(numbers)
        is_old = number % 3 == 0
        assert post_number(server, number, "&started_at=2020-01-01" * is_old).status == 201
        if not is_old:
            acknowledged.add(number)

    def recluster():
        assert server.request("POST", "/api/v1/recluster").status in (202, 409)
        time.sleep(0.02)

    def prune():
        assert server.request("POST", "/api/v1/prune?keep_days=30").status == 200
        time.sleep(0.05)

    def until_killed(work):
        with contextlib.suppress(*CUT_OFF):
            while True:
                work()

    def stored_runs(newest):
        cursor = ""
        while cursor is not None:
            page = server.get(f"/runs?limit={newest or 5000}&cursor={cursor}")
            yield from page["items"]
            cursor = None if newest else page["next"]

    def check(newest=None):
        stored = set()
        for run in stored_runs(newest):
            log = log_number(int(run["commit"]))
            assert server.request("GET", f"/api/v1/runs/{run['id']}/log").body == log
            assert run["failure_count"] == log.count(b"FAILED")
            stored.add(int(run["commit"]))
        return stored

    for _ in range(200 if IS_SOAK else 6):
        with ThreadPoolExecutor(5) as pool:
            workers = [
                pool.submit(until_killed, work)
                for work in (upload, upload, upload, recluster, prune)
            ]
            time.sleep(chance.uniform(0.05, 0.6))
            server.kill()
        server.start()
        for worker in workers:
            worker.result()
        assert "is sound" in faultline("doctor", "--db", "ci.db")
        check(newest=6)
    upload()
    upload()
    assert acknowledged <= check()
    print(f"{len(acknowledged)} acknowledged logs are whole")


def test_many_clients_and_stalled_ones(server):
    clients, seconds = (64, 600) if IS_SOAK else (12, 4)
    server.restart("--idle-seconds", "20", "--max-uploads", "32", "--keep-size", "100MB")
    numbers = itertools.count()
    is_over = threading.Event()
    queries = [
        "/runs",
        "/clusters",
        "/overview",
        "/tests?q=test_1",
        "/similar?q=port",
        "/tests/flaky",
    ]

    def work(seed):
        chance = random.Random(seed)
        statuses = collections.Counter()
        while not is_over.is_set():
            is_upload = chance.random() < 0.5
            answer = (
                post_number(server, next(numbers))
                if is_upload
                else server.request("GET", "/api/v1" + chance.choice(queries))
            )
            statuses[answer.status] += 1
            if answer.status >= 400:
                assert (
                    answer.status in (429, 503)
                    and "the limit that" in json.loads(answer.body)["detail"]
                )
                is_over.wait(int(answer.getheader("Retry-After")))
        return statuses

    def stall(sent):
        while not is_over.is_set():
            with socket.create_connection(("127.0.0.1", server.port)) as client:
                client.sendall(sent)
                is_over.wait(30)

    stalls = [b"", b"GET /api", b"POST /api/v1/runs HTTP/1.1\r\nContent-Length: 99\r\n\r\nhalf"] * 3
    waits, memory = [], []
    with ThreadPoolExecutor(clients + len(stalls)) as pool:
        stallers = [pool.submit(stall, sent) for sent in stalls]
        workers = [pool.submit(work, seed) for seed in range(clients)]
        try:
            end = time.monotonic() + seconds
            while (start := time.monotonic()) < end:
                assert server.request("GET", "/healthz").status == 200
                waits.append(time.monotonic() - start)
                memory.append(server.memory())
                time.sleep(0.2)
        finally:
            is_over.set()
    statuses = sum((worker.result() for worker in workers), collections.Counter())
    assert not any(staller.result() for staller in stallers)
    assert statuses[200] and statuses[201]
    assert "is sound" in faultline("doctor", "--db", "ci.db")

    quarter = len(memory) // 4
    if IS_SOAK:
        early, late = (
            statistics.median(memory[at * quarter : (at + 1) * quarter]) for at in (1, 3)
        )
        print(f"{dict(statuses)}; memory {early / 1e6:.0f} MB, later {late / 1e6:.0f} MB;")
        print(f"/healthz: median {statistics.median(waits):.3f} s, worst {max(waits):.3f} s")
        assert late < early * 1.25 and max(waits) < 2

"""Large writes: how long they take, and how long they keep a small upload waiting.

BENCH_BASELINE names the binary of an earlier release to compare with. BENCH_FAILURES is the size
of the large run, which is otherwise the limit of 200,000.
"""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import generate
from driving import FAULTLINE, Client, run, serving

FAILURES = int(os.environ.get("BENCH_FAILURES", "200000"))
CAUSES = 500
OLD_RUNS = 200


@dataclass(frozen=True)
class Job:
    name: str
    # It starts on a copy of this database, or on a new one.
    database: Path | None
    work: Callable[[Client], None]


def failing_log(tests: range) -> bytes:
    """Each test has a name and a message of its own."""
    lines = (
        f"FAILED tests/test_{generate.word(i // 100)}.py::test_{generate.word(i)} - {message}\n"
        for i, message in zip(tests, generate.messages(len(tests), CAUSES), strict=True)
    )
    return "".join([*lines, f"==== {len(tests)} failed in 1.00s ====\n"]).encode()


def prepare_jobs(binary: Path, folder: Path) -> list[Job]:
    """The databases are made by `binary`, since an older release cannot open a newer one's."""
    folder.mkdir()
    log, large, old = failing_log(range(FAILURES)), folder / "large.db", folder / "old.db"
    (folder / "large.log").write_bytes(log)
    run(binary, "ingest", "--db", large, folder / "large.log")
    each = FAILURES // 2 // OLD_RUNS
    logs = ((f"{i}.log", failing_log(range(i * each, (i + 1) * each))) for i in range(OLD_RUNS))
    archive = generate.write_tar(folder / "old.tar", logs)
    run(binary, "ingest", "--db", old, "--started-at", "2020-01-01", archive)

    def store(client: Client) -> None:
        assert client.call("/runs?job=large", log)["failure_count"] == FAILURES

    def delete(client: Client) -> None:
        assert client.request("DELETE", "/runs/1")["deleted"]

    def prune(client: Client) -> None:
        assert client.request("POST", "/prune?keep_days=30")["runs_removed"] == OLD_RUNS

    return [
        Job(f"Storing a run of {FAILURES:,} failures", None, store),
        Job("Deleting it", large, delete),
        Job(f"Pruning {OLD_RUNS} runs with {each * OLD_RUNS:,} one-off tests", old, prune),
    ]


def measure(binary: Path, job: Job, folder: Path, with_uploads: bool) -> tuple[float, list[float]]:
    """The seconds that the job took, and those of each small upload beside it."""
    folder.mkdir()
    if job.database:
        shutil.copy(job.database, folder / "ci.db")
        os.sync()
    waits, numbers = [], count()
    with serving(folder / "ci.db", binary) as client, ThreadPoolExecutor(1) as pool:

        def timed(work: Callable[[Client], object], caller: Client) -> float:
            start = time.perf_counter()
            work(caller)
            return time.perf_counter() - start

        def upload(caller: Client) -> None:
            answer = caller.call("/runs?job=small", generate.pytest_log(next(numbers)))
            assert answer["failure_count"] == 2

        other = Client(client.url, client.pid)
        running = pool.submit(timed, job.work, client)
        while with_uploads and not running.done():
            waits.append(timed(upload, other))
            time.sleep(0.02)
        seconds = running.result()
    assert "sound" in run(binary, "doctor", "--db", folder / "ci.db")
    shutil.rmtree(folder)
    return seconds, waits


def rows(scratch: Path) -> Iterator[tuple[str, str, float, str]]:
    """The work, its figures, their ratio and what that means."""
    baseline = Path(name) if (name := os.environ.get("BENCH_BASELINE")) else None
    baseline_jobs = prepare_jobs(baseline, scratch / "baseline") if baseline else []
    trial = scratch / "trial"
    for index, job in enumerate(prepare_jobs(FAULTLINE, scratch / "ours")):
        alone, _ = measure(FAULTLINE, job, trial, with_uploads=False)
        if baseline:
            released, _ = measure(baseline, baseline_jobs[index], trial, with_uploads=False)
            figures = f"{alone:.1f} s; the baseline {released:.1f} s"
            yield job.name, figures, alone / released, "its time"
        seconds, waits = measure(FAULTLINE, job, trial, with_uploads=True)
        figures = (
            f"{max(waits) * 1000:.0f} ms; the job {alone:.1f} s alone, {seconds:.1f} s with them"
        )
        work = f"{job.name}: the slowest of {len(waits)} small uploads beside it"
        yield work, figures, max(waits) / alone, "the job's time alone"

"""What the page of a huge failing run costs the server, beside a released binary."""

import json
import os
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import generate
from driving import FAULTLINE, run, serving

FAILURES = 100_000
# Each may be served by another thread, which keeps memory of its own.
VISITS = 4


@dataclass
class Cost:
    answer_bytes: int
    peak_megabytes: int
    seconds: float


def visit(binary: Path, database: Path, target: str, failures: int) -> Cost:
    """Starts a fresh server, so that its peak memory is that of the visits alone."""
    seconds = []
    with serving(database, binary) as client:
        for _ in range(VISITS):
            start = time.perf_counter()
            client.connection.request("GET", "/api/v1" + target)
            body = client.connection.getresponse().read()
            seconds.append(time.perf_counter() - start)
        summary = json.loads(body)["summary"]
        assert summary == f"{failures:,} not excused, of {failures:,} failures", summary
        return Cost(len(body), client.peak_megabytes(), min(seconds))


def measure(scratch: Path, failures: int = FAILURES) -> Iterator[tuple[str, str, float, str]]:
    """Yields the work, the figures, the ratio and its meaning for each row."""
    if not os.environ.get("BENCH_BASELINE"):
        print("large-check is skipped: set BENCH_BASELINE to a released faultline", file=sys.stderr)
        return
    baseline = Path(os.environ["BENCH_BASELINE"])
    messages = enumerate(generate.messages(failures, failures))
    log = generate.write_lines(
        scratch / "large.log", (f"FAILED t.py::test_{i} - {message}" for i, message in messages)
    )
    old_database, database = scratch / "released.db", scratch / "present.db"
    run(baseline, "ingest", "--db", old_database, log)
    run(FAULTLINE, "ingest", "--db", database, log)

    old = visit(baseline, old_database, "/check?run=1", failures)
    page = visit(FAULTLINE, database, "/check?run=1&limit=25", failures)
    whole = visit(FAULTLINE, database, "/check?run=1", failures)
    yield (
        f"`/check` of {failures:,} failures, as its page asks: the answer",
        f"{page.answer_bytes / 1e3:,.0f} KB; released {old.answer_bytes / 1e3:,.0f} KB",
        old.answer_bytes / page.answer_bytes,
        "smaller",
    )
    for work, cost in (("The same: the server", page), ("With no `limit`: the server", whole)):
        figures = (
            f"{cost.peak_megabytes} MB, {cost.seconds:.1f} s;"
            f" released {old.peak_megabytes} MB, {old.seconds:.1f} s"
        )
        yield work, figures, cost.peak_megabytes / old.peak_megabytes, "its memory"

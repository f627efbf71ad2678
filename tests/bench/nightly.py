"""The nightly job beside a released binary and on one core, and how fast it could feed a GPU."""

import json
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from driving import FAULTLINE, KERNELS, run

Row = tuple[str, str, float, str]
TWO_CORES = "0,1"


def first_recluster(binary: Path, database: Path, cores: str) -> tuple[float, int]:
    """Seconds and lines. It runs on a copy, so that every job's noise has yet to be saved."""
    copy = shutil.copy(database, database.with_name("copy.db"))
    os.sync()
    command = ("recluster", "--db", copy, "--backend", "simd", "--json")
    start = time.perf_counter()
    status = json.loads(run("taskset", "-c", cores, binary, *command))
    seconds = time.perf_counter() - start
    assert status["state"] == "done" and status["clusters"] and not status.get("runs_read_again")
    Path(copy).unlink()
    return seconds, status["lines_sketched"]


def feed_row(database: Path) -> Row:
    def rate(cores: str) -> tuple[float, int]:
        answers = [run("taskset", "-c", cores, KERNELS, "feed", database).split() for _ in range(3)]
        seconds, read, fed, chunks = min(tuple(map(float, answer)) for answer in answers)
        assert read / 2 < fed <= read
        return read / seconds, round(fed / chunks)

    (one, _), (two, chunk_lines) = rate("0"), rate(TWO_CORES)
    figures = (
        f"{one / 1e6:.1f} M lines/s on one core, {two / 1e6:.1f} M on two;"
        f" {chunk_lines:,} lines a chunk"
    )
    return "Feeding a kernel that costs nothing", figures, two / one, "one core's speed"


def rows(make_database: Callable[[Path, Path], None], scratch: Path) -> Iterator[Row]:
    """`make_database(binary, file)` stores the logs. Each binary reclusters what it stored."""
    database = scratch / "ours.db"
    make_database(FAULTLINE, database)
    setups = [(FAULTLINE, database, TWO_CORES), (FAULTLINE, database, "0")]
    if baseline := os.environ.get("BENCH_BASELINE"):
        make_database(Path(baseline), scratch / "released.db")
        setups.append((Path(baseline), scratch / "released.db", TWO_CORES))
    else:
        print("nightly has no release to compare with: set BENCH_BASELINE", file=sys.stderr)

    turns = [[first_recluster(*setup) for setup in setups] for _ in range(3)]
    (two, lines), (one, _), *released = [min(times) for times in zip(*turns, strict=True)]
    assert all(count == lines for turn in turns for _, count in turn)
    work = f"The nightly job, {lines:,} lines"
    for seconds, _ in released:
        figures = f"{two:.1f} s, {lines / two / 1e6:.1f} M lines/s; the release {seconds:.1f} s"
        yield f"{work}, two cores", figures, seconds / two, "its speed"
    yield f"{work}, one core and two", f"{one:.1f} s and {two:.1f} s", one / two, "one core's speed"
    yield feed_row(database)

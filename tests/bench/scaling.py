"""The processor time that each part of a Dask backfill and re-clustering takes."""

import json
import os
import resource
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from driving import BUILD, FAULTLINE, run, serving

PYTHON = "/usr/bin/python3"  # the one that has Debian's Dask
ENVIRONMENT = os.environ | {
    "PATH": f"{BUILD}:{os.environ['PATH']}",
    "PYTHONPATH": str(BUILD.parent / "integrations/dask"),
}


def processor_seconds(pid: int) -> float:
    """With those of its children that have ended."""
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def seconds_to_run(*command: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, env=ENVIRONMENT, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


@contextmanager
def dask(role: str, folder: Path, *options: str) -> Iterator[int]:
    place = "--host 127.0.0.1 --dashboard-address 127.0.0.1:0 --scheduler-file scheduler.json"
    command = [
        PYTHON,
        "-m",
        f"distributed.cli.dask_{role}",
        "--no-dashboard",
        *place.split(),
        *options,
    ]
    with subprocess.Popen(
        command, cwd=folder, env=ENVIRONMENT, stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield process.pid
        finally:
            process.kill()


def measure(logs: Path, folder: Path) -> Iterator[tuple[str, float, dict[str, float]]]:
    """For each command, the seconds of faultline alone, and of each part with Dask.

    `logs` holds OUTCOME/JOB.log. The seconds that Python takes to start are left out.
    """
    database = folder / "scaling.db"
    with (
        serving(database) as writer,
        dask("scheduler", folder, "--port", "0") as scheduler,
        dask("worker", folder, "--no-nanny", "--nthreads", "2") as worker,
    ):
        time.sleep(10)
        address = json.loads((folder / "scheduler.json").read_text())["address"]
        driver = [PYTHON, "-m", "faultline_dask"]
        start_up = min(seconds_to_run(*driver, "--help") for _ in range(3))

        def spread(*command: str | Path) -> dict[str, float]:
            parts = {"workers": worker, "writer": writer.pid, "scheduler": scheduler}
            before = {name: processor_seconds(pid) for name, pid in parts.items()}
            own = seconds_to_run(*driver, *command, "--server", writer.url, "--scheduler", address)
            spent = {name: processor_seconds(pid) - before[name] for name, pid in parts.items()}
            return spent | {"driver": own - start_up}

        ingest: list[str | Path] = [FAULTLINE, "ingest", "--db", folder / "alone.db", "--outcome"]
        alone: float = sum(seconds_to_run(*ingest, part.name, part) for part in logs.iterdir())
        yield (
            "backfill",
            alone,
            spread("backfill", logs, "--project=p", "--pattern={outcome}/{job}.log"),
        )
        assert len(writer.call("/runs?limit=10000")["items"]) == len(list(logs.glob("*/*")))

        run(FAULTLINE, "backup", "--db", database, folder / "copy.db")
        alone = seconds_to_run(FAULTLINE, "recluster", "--db", folder / "copy.db")
        yield "recluster", alone, spread("recluster")
        writer.connection.close()  # it has been idle
        assert writer.call("/recluster")["lines_sketched"] > 0

"""The processor time that each part of a Dask backfill and re-clustering takes."""

import json
import os
import resource
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from driving import BUILD, serving

PYTHON = "/usr/bin/python3"  # the one that has Debian's Dask
ENVIRONMENT = os.environ | {
    "PATH": f"{BUILD}:{os.environ['PATH']}",
    "PYTHONPATH": str(BUILD.parent / "integrations/dask"),
}


def processor_seconds(pid: int) -> float:
    """With those of its children that have ended."""
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@contextmanager
def dask(role: str, folder: Path, *options: str) -> Iterator[int]:
    place = [
        "--host",
        "127.0.0.1",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        "scheduler.json",
    ]
    command = [PYTHON, "-m", f"distributed.cli.dask_{role}", "--no-dashboard", *place, *options]
    with subprocess.Popen(
        command, cwd=folder, env=ENVIRONMENT, stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield process.pid
        finally:
            process.kill()


def measure(logs: Path, folder: Path) -> Iterator[tuple[str, dict[str, float]]]:
    """For each command, the seconds of the workers and of each process that there is one of."""
    with (
        serving(folder / "scaling.db") as writer,
        dask("scheduler", folder, "--port", "0") as scheduler,
        dask("worker", folder, "--no-nanny", "--nthreads", "2") as worker,
    ):
        time.sleep(10)  # so that starting up is not counted
        address = json.loads((folder / "scheduler.json").read_text())["address"]

        def clocks() -> dict[str, float]:
            others = {"workers": worker, "writer": writer.pid, "scheduler": scheduler}
            return {name: processor_seconds(pid) for name, pid in others.items()} | {
                "driver": seconds_of_children()
            }

        for command in (
            ["backfill", str(logs), "--project", "p", "--pattern", "{job}/*"],
            ["recluster"],
        ):
            before = clocks()
            subprocess.run(
                [
                    PYTHON,
                    "-m",
                    "faultline_dask",
                    *command,
                    "--server",
                    writer.url,
                    "--scheduler",
                    address,
                ],
                env=ENVIRONMENT,
                check=True,
                capture_output=True,
            )
            yield command[0], {name: seconds - before[name] for name, seconds in clocks().items()}
        assert len(writer.call("/runs?limit=10000")["items"]) == len(list(logs.glob("*/*")))

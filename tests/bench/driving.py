"""Running and timing programs."""

import http.client
import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

BUILD = Path(__file__).resolve().parents[2] / "build"
FAULTLINE = BUILD / "faultline"
KERNELS = BUILD / "tests/faultline_bench"
ONE_CORE = ("taskset", "-c", "0")


def run(
    *command: str | Path, stdin: Path = Path("/dev/null"), statuses: tuple[int, ...] = (0,)
) -> str:
    with stdin.open("rb") as file:
        done = subprocess.run(
            command, stdin=file, stdout=subprocess.PIPE, text=True, errors="replace", check=False
        )
    assert done.returncode in statuses, done
    return done.stdout


@contextmanager
def one_core() -> Iterator[None]:
    """For programs so short that starting them through taskset would distort their time."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def best_seconds(*works: Callable[[], object], runs: int = 5) -> list[float]:
    """The least time of each. They take turns, so that a busy spell slows all alike."""
    best = [float("inf")] * len(works)
    for _ in range(runs):
        for i, work in enumerate(works):
            start = time.perf_counter()
            work()
            best[i] = min(best[i], time.perf_counter() - start)
    return best


class Client:
    def __init__(self, url: str, pid: int) -> None:
        self.url = url
        self.pid = pid
        self.connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=600)

    def call(self, path: str, body: bytes | None = None) -> Any:
        if body is None:
            return self.request("GET", path)
        return self.request("POST", path, body, statuses=(201, 202))

    def request(
        self, method: str, path: str, body: bytes | None = None, statuses: tuple[int, ...] = (200,)
    ) -> Any:
        self.connection.request(method, "/api/v1" + path, body)
        response = self.connection.getresponse()
        answer = json.load(response)
        assert response.status in statuses, answer
        return answer

    def processor_seconds(self) -> float:
        """What the server has used so far, on all cores."""
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self) -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) // 1024


@contextmanager
def serving(database: Path, binary: Path = FAULTLINE) -> Iterator[Client]:
    command = [str(binary), "serve", "--db", str(database), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        try:
            yield Client(server.stdout.readline().split()[-1].decode(), server.pid)
        finally:
            server.terminate()

"""Runs the faultline binary on Dask's workers. They need nothing else, not even this package."""

from __future__ import annotations

import subprocess
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from distributed import Client, Future, KilledWorker, LocalCluster

from .console import Refusal


class StepFailed(Exception):
    """One command failed. Its message is the command's own."""


class Workers:
    def __init__(self, client: Client, options: list[str]) -> None:
        self._client = client
        self._options = options

    def _command(self, step: str, given: bytes = b"") -> partial[object]:
        command = ["faultline", "worker", step, *self._options]
        return partial(subprocess.run, command, input=given, capture_output=True)

    def start(self, step: str, given: bytes) -> Future:
        """Dask runs it again elsewhere if its worker dies."""
        with warnings.catch_warnings():
            # Data that is scattered instead would be lost with its worker.
            warnings.filterwarnings("ignore", "Large object|Sending large graph")
            return self._client.submit(self._command(step, given), pure=False)

    def threads(self) -> int:
        return max(1, int(sum(self._client.nthreads().values())))

    def require_seal(self, seal: str) -> None:
        """A worker that joins later is refused by the writer, at its first result."""
        self._client.wait_for_workers(1)
        for address, done in self._client.run(self._command("seal"), on_error="return").items():
            if isinstance(done, FileNotFoundError):
                raise Refusal(f"the worker at {address} has no faultline on its PATH")
            if isinstance(done, Exception):
                continue  # it has just died
            if done.stdout.decode() != seal:
                found = (done.stdout or done.stderr).decode().strip()
                raise Refusal(
                    f"the worker at {address} has another version or other rules "
                    f"({found}; the writer has {seal.strip()})"
                )


def outcome_of(step: Future) -> subprocess.CompletedProcess[bytes]:
    """Waits for it."""
    try:
        done: subprocess.CompletedProcess[bytes] = step.result()
    except KilledWorker:
        raise StepFailed("every worker that tried it died") from None
    if done.returncode != 0:
        raise StepFailed(
            done.stderr.decode(errors="replace").strip()
            or f"faultline ended with status {done.returncode}"
        )
    return done


@contextmanager
def connect(scheduler: str | None, count: int, options: list[str]) -> Iterator[Workers]:
    """To that scheduler, or else to `count` new processes on this machine."""
    with ExitStack() as stack:
        cluster = scheduler or stack.enter_context(
            LocalCluster(
                n_workers=count,
                threads_per_worker=1,
                memory_limit=0,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
            )
        )
        yield Workers(stack.enter_context(Client(cluster)), options)

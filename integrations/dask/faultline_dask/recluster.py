"""The writer runs its usual job. This carries the job's shards to workers, and the results back."""

from __future__ import annotations

import time

from distributed import Future

from .console import Progress, Refusal
from .workers import StepFailed, Workers, outcome_of
from .writer import Writer

PAUSE_SECONDS = 0.05


def recluster(writer: Writer, workers: Workers) -> str:
    """Returns a summary."""
    progress = Progress()
    out: list[Future] = []
    shards = 0
    job = writer.json("POST", "/recluster", distributed="true")
    while job["state"] == "running":
        while shard := writer.call("POST", "/workers/shards"):
            out.append(workers.start("shard", shard))
        finished = [step for step in out if step.done()]
        for step in finished:
            out.remove(step)
            try:
                writer.call("POST", "/workers/results", outcome_of(step).stdout)
            except StepFailed as error:
                raise Refusal(
                    f"a shard failed, so the clustering stays as it was: {error}"
                ) from None
        shards += len(finished)
        time.sleep(0 if finished else PAUSE_SECONDS)
        job = writer.json("GET", "/recluster")
        progress.show(f"{shards:,} shards done, {len(out):,} out; {job['detail'] or 'starting'}")
    progress.wipe()
    if job["state"] != "done":
        raise Refusal(f"re-clustering did not finish: {job['detail']}")
    return (
        "{signatures:,} signatures in {clusters:,} clusters; "
        "{lines_sketched:,} log lines sketched; backend {backend}\n"
        "Saved: {clusters_merged:,} clusters merged, {clusters_created:,} created, "
        "{messages_signed_again:,} messages signed again, {causes_changed:,} causes changed"
    ).format(**job)

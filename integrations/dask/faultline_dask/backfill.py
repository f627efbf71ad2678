"""Workers make bundles, and the writer stores them in the order of the files."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from distributed import Future

from .console import Progress
from .sources import FieldsOf, Source, files_in
from .workers import StepFailed, Workers, outcome_of
from .writer import Writer

FILES_PER_LOOK = 1000
# A task, a process and a commit for each small log would cost several times its parsing.
FILES_PER_BUNDLE = 100
BYTES_PER_BUNDLE = 32_000_000
# Enough to keep workers busy behind one slow bundle, and few enough to bound their memory.
BUNDLES_PER_THREAD = 8


def batched(sources: Iterable[Source], most_files: int) -> Iterator[list[Source]]:
    batch: list[Source] = []
    for source in sources:
        batch.append(source)
        if len(batch) >= most_files or sum(one.size for one in batch) >= BYTES_PER_BUNDLE:
            yield batch
            batch = []
    if batch:
        yield batch


class Backfill:
    def __init__(self, writer: Writer, workers: Workers, project: str) -> None:
        self._writer = writer
        self._workers = workers
        self._project = project
        self._progress = Progress()
        self._waiting: deque[tuple[list[Source], Future]] = deque()
        self._runs = self._read = self._known = self._bad = 0

    def run(self, folder: Path, fields_of: FieldsOf) -> str:
        """Returns a summary."""
        files = files_in(folder)
        most_files = min(FILES_PER_BUNDLE, len(files) // self._room())
        for batch in batched(self._unstored(folder, files, fields_of), most_files):
            self._waiting.append(self._start(batch))
            self._store_down_to(self._room(), len(files))
        self._store_down_to(0, len(files))
        self._progress.wipe()
        return (
            f"Stored {self._runs:,} new runs from {self._read:,} files; "
            f"{self._known:,} were stored before, and {self._bad:,} could not be."
        )

    def _room(self) -> int:
        """It changes as workers come and go."""
        return BUNDLES_PER_THREAD * self._workers.threads()

    def _unstored(self, folder: Path, files: list[Path], fields_of: FieldsOf) -> Iterator[Source]:
        for start in range(0, len(files), FILES_PER_LOOK):
            sources = []
            for path in files[start : start + FILES_PER_LOOK]:
                fields = fields_of(path.relative_to(folder).as_posix())
                try:
                    if fields is None:
                        raise ValueError("the pattern or manifest does not cover it")
                    sources.append(Source.of(path, [("project", self._project), *fields]))
                except (OSError, ValueError) as error:
                    self._skip(f"{path}: {error}")
            if not sources:
                continue
            keys = "\n".join(source.key for source in sources).encode()
            answer = self._writer.json("POST", "/workers/sources", keys, project=self._project)
            stored = set(answer["stored"])
            self._known += len(stored)
            yield from (source for source in sources if source.key not in stored)

    def _start(self, batch: list[Source]) -> tuple[list[Source], Future]:
        listing = "\n".join(source.listing for source in batch)
        return batch, self._workers.start("bundle", listing.encode())

    def _store_down_to(self, room: int, total: int) -> None:
        while len(self._waiting) > room:
            self._store(*self._waiting.popleft())
            self._progress.show(f"{self._read + self._known + self._bad:,} of {total:,} files")

    def _store(self, batch: list[Source], step: Future) -> None:
        try:
            done = outcome_of(step)
        except StepFailed as error:
            if len(batch) == 1:
                self._skip(f"{batch[0].path}: {error}")
            else:  # one at a time, so that only the file which did it is lost
                self._waiting.extendleft(self._start([source]) for source in reversed(batch))
            return
        answer = self._writer.json("POST", "/workers/bundles", done.stdout, project=self._project)
        remarks = [
            text.rstrip()
            for text in f"\n{done.stderr.decode(errors='replace')}".split("\nfaultline: ")[1:]
        ]
        skipped = [remark for remark in remarks if remark.startswith("skipped ")]
        for remark in remarks:
            if remark.startswith("skipped "):
                self._skip(remark.removeprefix("skipped "))
            else:  # about an entry of an archive that was read
                self._progress.complain(remark)
        self._runs += answer["new"]
        self._read += len(batch) - len(skipped)

    def _skip(self, reason: str) -> None:
        self._bad += 1
        self._progress.complain(f"skipped {reason}")

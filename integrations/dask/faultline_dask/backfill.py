"""Workers make bundles, and the writer stores them in the order of the files."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from pathlib import Path

from distributed import Future

from .console import Progress
from .sources import FieldsOf, Source, files_in
from .workers import StepFailed, Workers, output_of
from .writer import Writer

FILES_PER_LOOK = 1000
# Enough to keep workers busy behind one slow file, and few enough to bound their memory.
BUNDLES_PER_THREAD = 8


class Backfill:
    def __init__(self, writer: Writer, workers: Workers, project: str) -> None:
        self._writer = writer
        self._workers = workers
        self._project = project
        self._progress = Progress()
        self._waiting: deque[tuple[Source, str, Future]] = deque()
        self._runs = self._stored = self._known = self._bad = 0

    def run(self, folder: Path, fields_of: FieldsOf) -> str:
        """Returns a summary."""
        files = files_in(folder)
        room = 0
        for count, (source, key) in enumerate(self._unstored(folder, files, fields_of)):
            if count % 64 == 0:  # workers come and go
                room = BUNDLES_PER_THREAD * self._workers.threads()
            flags = [
                f"--{name}={value}" for name, value in [("project", self._project), *source.fields]
            ]
            self._waiting.append(
                (source, key, self._workers.start("bundle", [*flags, "--", str(source.path)]))
            )
            self._store_down_to(room, len(files))
        self._store_down_to(0, len(files))
        self._progress.wipe()
        return (
            f"Stored {self._runs:,} runs from {self._stored:,} files; "
            f"{self._known:,} were stored before, and {self._bad:,} could not be."
        )

    def _unstored(
        self, folder: Path, files: list[Path], fields_of: FieldsOf
    ) -> Iterator[tuple[Source, str]]:
        for start in range(0, len(files), FILES_PER_LOOK):
            sources: dict[str, Source] = {}
            for path in files[start : start + FILES_PER_LOOK]:
                fields = fields_of(path.relative_to(folder).as_posix())
                try:
                    if fields is None:
                        raise ValueError("the pattern or manifest does not cover it")
                    source = Source(path, fields)
                    sources[source.key()] = source
                except (OSError, ValueError) as error:
                    self._skip(path, error)
            if not sources:
                continue
            keys = "\n".join(sources).encode()
            for key in self._writer.json("POST", "/workers/sources", keys, project=self._project)[
                "stored"
            ]:
                del sources[key]
                self._known += 1
            yield from ((source, key) for key, source in sources.items())

    def _store_down_to(self, room: int, total: int) -> None:
        while len(self._waiting) > room:
            source, key, step = self._waiting.popleft()
            try:
                answer = self._writer.json(
                    "POST", "/workers/bundles", output_of(step), project=self._project, source=key
                )
                self._runs += answer["new"]
                self._stored += answer["new"] > 0
                self._known += answer["new"] == 0
            except StepFailed as error:
                self._skip(source.path, error)
            self._progress.show(f"{self._stored + self._known + self._bad:,} of {total:,} files")

    def _skip(self, path: Path, error: Exception) -> None:
        self._bad += 1
        reason = str(error).removeprefix("faultline: ").removeprefix(f"{path}: ")
        self._progress.complain(f"skipped {path}: {reason}")

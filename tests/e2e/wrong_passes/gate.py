"""Stores trunk's builds in a database, and asks `faultline check` about a change's build."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import FAULTLINE, faultline

BASE = "aaaaaaa"


class Gate:
    """A build is a map from job to log."""

    def __init__(self, excuse, failing, passing):
        """`failing` and `passing` make a trunk build with and without the excused failure."""
        self.folder = Path(tempfile.mkdtemp(dir="."))
        self.history = {}  # the stored builds, by a name for their files
        if excuse == "trunk":
            self.store("trunk", failing(), BASE)
            return
        green = passing()
        if excuse == "flake":
            self.store("flake", failing(), "ccccccc")
            self.store("retry", green, "ccccccc", attempt=2)
        if excuse == "quarantine":
            runs = self.store("quarantined", failing(), "ccccccc")
            for test in sorted({each["test"] for run in runs for each in run["failures"]} - {None}):
                if "rate" in test or "tax" in test:
                    faultline("quarantine", "add", self.database("trunk"), test, "--reason=known")
        self.store("trunk", green, BASE)

    def database(self, name):
        return f"--db={self.folder / name}/ci.db"

    def store(self, name, build, commit, attempt=1):
        self.history[name] = build
        (self.folder / "trunk").mkdir(exist_ok=True)
        fields = [self.database("trunk"), "--branch=main", f"--commit={commit}"]
        return [ingest(job, log, *fields, f"--attempt={attempt}") for job, log in build.items()]

    def check(self, build):
        """The exit code and the report. Each build gets its own copy of trunk's database."""
        shutil.copytree(self.folder / "trunk", self.folder / "change")
        change = [self.database("change"), "--pr=7", "--commit=bbbbbbb"]
        if len(build) == 1:
            ((job, log),) = build.items()
            arguments = [f"--job={job}", f"--base={BASE}", "-"]
        else:
            for job, log in build.items():
                ingest(job, log, *change, f"--base={BASE}")
            arguments, log = [], ""
        done = subprocess.run(
            [FAULTLINE, "check", "--no-ci", *change, *arguments],
            input=log.encode(),
            capture_output=True,
            timeout=120,
        )
        shutil.rmtree(self.folder / "change")
        # A crash or a refused command must not count as a build that was blocked.
        assert done.returncode in (0, 1, 2) and done.stdout, done.stderr.decode()
        assert b"Sanitizer" not in done.stderr, done.stderr.decode()
        return done.returncode, done.stdout.decode()

    def close(self):
        shutil.rmtree(self.folder)


def ingest(job, log, *fields):
    arguments = ["--no-ci", "--json", f"--job={job}", *fields, "-"]
    return json.loads(faultline("ingest", *arguments, stdin=log.encode()))

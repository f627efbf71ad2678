import bz2
import gzip
import json
import lzma
import os
import pty
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest
from harness import EXAMPLES, FAULTLINE, IS_SANITIZED, ROOT, faultline, triage

LOG = "compiling\nkiln.c:7:3: error: \u2018heat\u2019 undeclared\n"


def files_in(*arguments):
    return [log["file"] for log in json.loads(faultline("triage", "--json", *arguments))["logs"]]


@pytest.mark.parametrize(
    "save",
    [
        gzip.compress,
        lzma.compress,
        bz2.compress,
        lambda log: subprocess.check_output(["zstd"], input=log),
        lambda log: log.decode().replace("\n", "\r\n").encode("utf-16"),
        lambda log: log.replace(b"compiling", b"compil\xe9"),
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(save):
    assert triage(save(LOG.encode())) == triage(LOG.encode())


def test_githubs_zip_gives_each_job_once():
    with zipfile.ZipFile("run.zip", "w") as archive:
        for name in ("linux/1_Build.txt", "0_linux.txt", "1_mac.txt", "mac/1_Build.txt"):
            archive.writestr(name, LOG)
    assert files_in("run.zip") == ["run.zip:0_linux.txt", "run.zip:1_mac.txt"]
    stored = json.loads(faultline("ingest", "--json", "run.zip"))
    assert [run["job"] for run in stored["items"]] == ["0_linux.txt", "1_mac.txt"]


def test_folders_and_tars_skip_what_is_no_log():
    Path("logs").mkdir()
    Path("logs/a.log").write_text(LOG)
    Path("logs/core").write_bytes(bytes(range(256)))
    with tarfile.open("logs.tgz", "w:gz") as archive:
        archive.add("logs")
    assert files_in("logs", "logs.tgz") == ["logs/a.log", "logs.tgz:logs/a.log"]


def test_a_cut_archive_stores_nothing():
    Path("cut.gz").write_bytes(gzip.compress(os.urandom(400_000).hex().encode())[:-1000])
    assert "cut.gz: cannot read it" in faultline("ingest", "cut.gz", status=2)
    Path("a.log").write_text(LOG)
    assert "stored as run 1" in faultline("ingest", "a.log")


def test_a_baseline_is_known_noise():
    Path("green.log").write_text("error: telemetry 7 is off\n")
    log = b"error: the glaze ran\ndone\nnow\nthen\nerror: telemetry 9 is off\n"
    assert triage(log)["cause"]["line"] == 5
    assert triage(log, "--baseline", "green.log")["cause"]["line"] == 1
    assert "passing runs print it too" in faultline(
        "explain", "--baseline", "green.log", "-", stdin=log
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("triage missing.log", "missing.log: No such file"),
        ("triage -", "empty"),
        ("triage --outcome maybe a.log", "'outcome' must be"),
        ("triage --config a.log a.log", "a.log:1: "),
        ("ingest --db a.log a.log", "not a faultline database"),
        ("ingest --pr x a.log", "'pr' must be"),
        ("history test_a", "no database"),
        ("recluster", "no database"),
        ("serve --listen 8750", "HOST:PORT"),
    ],
)
def test_what_cannot_be_done_exits_2_with_the_cause(arguments, message):
    Path("a.log").write_text(LOG)
    assert message in faultline(*arguments.split(), status=2)
    assert Path("a.log").read_text() == LOG


@pytest.mark.parametrize(
    "command",
    [
        "triage",
        "explain",
        "serve",
        "ingest",
        "history",
        "changes",
        "slow",
        "recluster",
        "check",
        "compare",
        "cluster",
        "decide",
        "undo",
        "quarantine",
        "quarantine add",
    ],
)
def test_help_has_an_example(command):
    assert f"Example:\n  faultline {command} " in faultline(*command.split(), "--help")


def test_without_a_device_cuda_is_an_error_and_auto_says_why(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    faultline("ingest", "--job", "linux", "--outcome", "passed", "-", stdin=b"compiling\n" * 5000)
    assert "no CUDA device" in faultline("recluster", "--backend", "cuda", status=2)
    backend = json.loads(faultline("recluster", "--json"))["backend"]
    assert backend.startswith("simd") and "no CUDA device" in backend


def test_the_report_fits_a_screen():
    log = "".join(f"FAILED t.py::test_{i} - KeyError: 'k{i}'\n" for i in range(500)).encode()
    assert len(faultline("triage", "-", stdin=log).splitlines()) <= 40
    assert "'k499'" in faultline("triage", "--all", "-", stdin=log)


def test_colour_is_only_for_a_terminal():
    Path("a.log").write_text(LOG)
    assert "\x1b" not in faultline("triage", "a.log")
    screen, terminal = pty.openpty()
    subprocess.run(
        [FAULTLINE, "triage", "a.log"], stdout=terminal, env={"TERM": "xterm"}, check=True
    )
    assert b"\x1b[" in os.read(screen, 4096)


def test_the_readme_shows_real_output():
    os.symlink(EXAMPLES, "examples")
    assert faultline("triage", "examples/pytest.log") in (ROOT / "README.md").read_text()


@pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer's own memory would be measured")
def test_memory_depends_on_neither_the_log_nor_its_longest_line():
    process = subprocess.Popen(
        [FAULTLINE, "triage", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    for block in (b"x" * 1_000_000, b"error: upload failed, " + b"going on\n" * 100_000):
        for _ in range(200):
            process.stdin.write(block)
    process.stdin.flush()
    status = Path(f"/proc/{process.pid}/status").read_text()
    assert b"undeclared" in process.communicate(LOG.encode())[0]
    assert int(status.split("VmHWM:")[1].split()[0]) < 150_000

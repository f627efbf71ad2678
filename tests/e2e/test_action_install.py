"""Where the Action gets its binary: a release, the cache, or a build."""

import functools
import hashlib
import http.server
import os
import platform
import shutil
import tarfile
import threading
from pathlib import Path

import pytest
from action_runner import ActionRunner
from harness import FAULTLINE, ROOT, failing_log

NAME = f"faultline-1.2.3-linux-{platform.machine()}"
RELEASE = Path("site/octo/faultline/releases/download/v1.2.3")
TARBALL = RELEASE / f"{NAME}.tar.gz"
DOWNLOADED = ["find", "triage"]
BUILT = ["find", "restore", "build", "save", "triage"]
RESTORED = ["find", "restore", "triage"]


def write_script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def digest():
    return hashlib.sha256(TARBALL.read_bytes()).hexdigest()


@pytest.fixture(autouse=True)
def release(monkeypatch):
    """A release on a local server, and the Action in a source tree whose build copies a tarball."""
    write_script(Path(NAME, "bin/faultline"), f'exec "{FAULTLINE}" "$@"')
    RELEASE.mkdir(parents=True)
    with tarfile.open(TARBALL, "w:gz") as tarball:
        tarball.add(NAME)
    (RELEASE / "SHA256SUMS").write_text(f"{'0' * 64}  other.deb\n{digest()}  {TARBALL.name}\n")

    shutil.copytree(ROOT / "integrations/github-action", "source/integrations/github-action")
    for entry in ROOT.iterdir():
        if entry.name not in ("integrations", "scripts"):
            Path("source", entry.name).touch()
    built = Path(shutil.copy(TARBALL, ".")).absolute()
    write_script(Path("source/scripts/package"), f'mkdir -p "$1" && cp "{built}" "$1"')

    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory="site")
    site = http.server.ThreadingHTTPServer(("127.0.0.1", 0), files)
    threading.Thread(target=site.serve_forever, args=[0.01]).start()
    monkeypatch.setenv("GITHUB_SERVER_URL", f"http://127.0.0.1:{site.server_port}")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary")
    folders = [folder for folder in os.get_exec_path() if not Path(folder, "faultline").exists()]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    Path("tests.log").write_bytes(failing_log("KeyError: 'rate'"))
    yield
    site.shutdown()
    site.server_close()


def job_at(ref):
    return ActionRunner(Path("source/integrations/github-action").absolute(), ref)


def explain_failure(ref, **inputs):
    """The steps that ran, and the warnings."""
    job = job_at(ref)
    assert job.run(log="tests.log", outcome="failure", **inputs) == 1
    assert job.obeyed[-1].endswith("KeyError: 'rate'"), job.obeyed
    return job.steps_run, [line for line in job.obeyed if line.startswith("::warning::")]


def test_at_a_tag_it_builds_nothing():
    assert explain_failure("v1.2.3") == (DOWNLOADED, [])
    (RELEASE / "SHA256SUMS").unlink()
    pinned = {"release": "v1.2.3", "sha256": "sha256:" + digest().upper()}
    assert explain_failure("4f2a9c1", **pinned) == (DOWNLOADED, [])


@pytest.mark.parametrize("fault", ["altered", "unlisted", "not pinned", "no digests", "no tarball"])
def test_a_tarball_without_its_digest_is_not_used(fault):
    if fault == "altered":
        TARBALL.write_bytes(TARBALL.read_bytes() + b"\0")
    elif fault == "unlisted":
        (RELEASE / "SHA256SUMS").write_text("")
    elif fault.startswith("no "):
        (TARBALL if fault == "no tarball" else RELEASE / "SHA256SUMS").unlink()
    steps, (warning,) = explain_failure("v1.2.3", sha256="1" * 64 if fault == "not pinned" else "")
    assert steps == BUILT and TARBALL.name in warning


def test_at_a_branch_it_builds_each_source_once():
    assert explain_failure("main") == (BUILT, [])
    Path("source/README.md").write_text("reworded")
    assert explain_failure("main") == (RESTORED, [])
    Path("source/src").write_text("changed")
    assert explain_failure("main") == (BUILT, [])


def test_a_passing_job_with_no_server_installs_nothing():
    job = job_at("v1.2.3")
    assert job.run(log="tests.log", outcome="success") == 0
    assert job.steps_run == ["find", "triage"] and not list(job.temporary.glob("faultline*"))


def test_a_build_that_fails_is_not_cached_and_changes_no_outcome(server):
    write_script(Path("source/scripts/package"), "exit 1")
    for outcome, status in (("success", 0), ("failure", 1)):
        job = job_at("main")
        assert job.run(log="tests.log", outcome=outcome, server=server.url) == status
        assert "save" not in job.steps_run and job.obeyed[-1].startswith("::warning::")

"""The hook under a stand-in. test_easybuild_releases.py runs it inside EasyBuild itself."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT, faultline


def easybuild(*builds, **variables):
    command = [
        sys.executable,
        Path(__file__).parent / "projects/easybuild_session.py",
        ROOT / "integrations/easybuild/faultline_hooks.py",
        *builds,
    ]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("ending", "outcome"),
    [
        ("ok", "passed"),
        ("fails", "failed"),
        ("crashes", "failed"),
        ("cancelled", None),
        ("terminated", None),
        ("dry", None),
        ("stopped", None),
        ("invalid", "failed"),
    ],
)
def test_each_build_that_ends_is_posted(server, ending, outcome):
    easybuild("zlib:ok", "glaze:fails-on", f"kiln:{ending}", FAULTLINE_SERVER=server.url)
    runs = {run["job"]: run for run in server.get("/runs?project=easybuild")["items"]}
    expected = {"zlib": "passed", "glaze": "failed"} | ({"kiln": outcome} if outcome else {})
    assert {job: run["outcome"] for job, run in runs.items()} == expected
    assert runs["glaze"]["labels"] == ["software:glaze", "toolchain:foss-2023a", "version:1.0"]
    assert "undeclared" in runs["glaze"]["cause"]["message"] and runs["zlib"]["lines"] == 2


def test_a_refusal_is_told_and_breaks_no_build(server):
    faultline("token", "create", "--server", server.url, "--scope", "ingest")
    for variables, complaint in [
        ({}, "FAULTLINE_SERVER"),
        ({"FAULTLINE_SERVER": server.url}, "401"),
        ({"FAULTLINE_SERVER": server.url, "FAULTLINE_TOKEN_FILE": "absent"}, "No such file"),
    ]:
        done = easybuild("zlib:ok", "kiln:ok", **variables)
        assert done.returncode == 0 and complaint in done.stderr


def test_the_token_comes_from_a_file_and_is_never_printed(server):
    token = faultline("token", "create", "--server", server.url, "--scope", "ingest").strip()

    def complaints(**variables):
        stderr = easybuild("zlib:ok", FAULTLINE_SERVER=server.url, **variables).stderr
        assert token not in stderr
        return stderr

    file = Path("token")
    file.touch(mode=0o600)
    file.write_text(f"\ufeff{token}\r\n")
    assert complaints(FAULTLINE_TOKEN_FILE="token") == ""
    file.chmod(0o644)
    assert "chmod 600" in complaints(FAULTLINE_TOKEN_FILE="token")
    file.write_text(f"# for the hook\n{token}\n")
    assert "a token and nothing else" in complaints(FAULTLINE_TOKEN_FILE="token")
    (warning,) = complaints(FAULTLINE_TOKEN=token).splitlines()
    assert "test reports" in warning

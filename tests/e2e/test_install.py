import os
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, EXAMPLES, IS_SANITIZED, ROOT, faultline, output_of

pytestmark = pytest.mark.skipif(IS_SANITIZED, reason="only a release build is installed")


def test_install_puts_each_file_where_it_is_looked_for():
    subprocess.run(["cmake", "--install", BUILD, "--prefix", Path.cwd()], check=True)
    assert b"back ends: scalar, simd" in output_of("bin/faultline", "--version")
    assert (
        f"ExecStart={Path.cwd()}/bin/faultline serve"
        in Path("lib/systemd/system/faultline.service").read_text()
    )
    assert "FAULTLINE_MAX_UPLOAD" in Path("share/man/man1/faultline.1").read_text()
    for line, expected in [
        ("tok", "token"),
        ("token cr", "create"),
        ("serve --db a --keep-d", "--keep-days"),
        ("triage jo", ""),
    ]:
        script = f"""source share/bash-completion/completions/faultline
            COMP_WORDS=(faultline {line}); COMP_CWORD={len(line.split())}
            _faultline; echo "${{COMPREPLY[@]}}" """
        assert output_of("bash", "-c", script).decode().strip() == expected


def test_the_tarball_runs_wherever_it_is_unpacked_on_its_own_libraries(server):
    subprocess.run(
        [ROOT / "scripts/package", "--build", BUILD, Path.cwd()], check=True, capture_output=True
    )
    (tarball,) = Path().glob("*.tar.gz")
    Path("a folder").mkdir()
    subprocess.run(["tar", "-xf", tarball, "-C", "a folder", "--strip-components=1"], check=True)
    os.symlink(Path("a folder/bin/faultline").resolve(), "link")
    log = EXAMPLES / "gtest.log"
    assert output_of("./link", "triage", log).decode() == faultline("triage", log)
    upload = output_of("./link", "ingest", "--server", server.url, log, LD_DEBUG="libs").decode()
    assert "stored as run 1" in upload
    loaded = [line for line in upload.splitlines() if "calling init" in line]
    assert sum("/a folder/" in line for line in loaded) > 20
    for library in ("libcurl", "libcrypto", "libarchive"):
        assert any("/a folder/" in line and library in line for line in loaded)

    (package,) = Path().glob("*.deb")
    depends = output_of("dpkg-deb", "--field", package, "Depends")
    assert b"libsqlite3-0" in depends and b"libcurl4" in depends
    subprocess.run(["dpkg-deb", "--extract", package, "root"], check=True)
    assert (
        "ExecStart=/usr/bin/faultline"
        in Path("root/usr/lib/systemd/system/faultline.service").read_text()
    )

"""Archives inside archives, damaged files in them, and logs that rotation or a test has marred."""

import gzip
import io
import json
import lzma
import random
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest
from harness import FAULTLINE, failing_log, faultline, triage

RED = failing_log("KeyError: 'rate'")
GREEN = b"==== 3 passed in 1.00s ====\n"
BLOB = random.Random(1).randbytes(12_000)
LONG_RED = b"".join(b"copying chapter %d\n" % i for i in range(3000)) + RED


def zip_of(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tar_of(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def read(archive):
    """The outcome of each log by its path in the archive, and standard error."""
    Path("all").write_bytes(archive)
    done = subprocess.run(
        [FAULTLINE, "triage", "--json", "all"], capture_output=True, text=True, check=True
    )
    logs = json.loads(done.stdout)["logs"]
    return {log["file"].removeprefix("all:"): log["outcome"] for log in logs}, done.stderr


@pytest.mark.parametrize("pack", [zip_of, tar_of, lambda files: lzma.compress(tar_of(files))])
def test_what_is_packed_inside_an_archive_is_read(pack):
    inner = zip_of({"c.log": RED, "d.tgz": gzip.compress(tar_of({"stdout": RED}))})
    assert read(pack({"a.log": GREEN, "b.log.gz": gzip.compress(RED), "inner.zip": inner})) == (
        {
            "a.log": "passed",
            "b.log.gz": "failed",
            "inner.zip/c.log": "failed",
            "inner.zip/d.tgz/stdout": "failed",
        },
        "",
    )


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("b.log.gz", gzip.compress(LONG_RED)[:-200], "cannot read it"),
        ("b.zip", zip_of({"c.log": LONG_RED})[:500], "cannot read it"),
        ("b.zip", zip_of({"c.zip": zip_of({"d.zip": zip_of({"e.log": RED})})}), "3 deep"),
        ("b.log", RED.decode().encode("utf-16-le"), "byte order mark"),
        ("b.log", RED.replace(b"\n", b"\r"), "CR alone"),
        ("b.7z", BLOB, "only gzip"),
    ],
    ids=["cut gzip", "cut zip", "too deep", "UTF-16", "CR", "7z"],
)
def test_a_lost_log_is_named_and_keeps_the_gate_from_passing(name, content, reason):
    outcomes, complaint = read(tar_of({"a.log": GREEN, name: content, "z.log": GREEN}))
    assert outcomes.pop("a.log") == outcomes.pop("z.log") == "passed"
    assert set(outcomes.values()) == {"unknown"}
    assert f"in all, skipped {name}" in complaint and reason in complaint
    assert reason in faultline("check", "--job", "linux", "--commit", "c1", "all", status=2)
    faultline("check", "--commit", "c1", status=2)


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_the_server_stores_the_rest_of_a_zip_with_a_damaged_entry(server, method):
    damaged = bytearray(zip_of({"a.log": LONG_RED, "core": BLOB, "z.log": RED}, method))
    damaged[40:90] = b"\xff" * 50
    answer = server.post(bytes(damaged))
    assert [(run["file"], run["outcome"]) for run in answer["items"]] == [
        ("a.log", "unknown"),
        ("z.log", "failed"),
    ]
    assert [(file["file"], file["may_be_log"]) for file in answer["skipped"]] == [
        ("a.log", True),
        ("core", False),
    ]


def test_what_a_build_makes_is_named_and_changes_no_result():
    others = {
        "kiln.jar": zip_of({"LICENSE.txt": b"Free\n"}),
        "kiln.tar.gz": gzip.compress(tar_of({"kiln.c": b"int heat;\n"})),
        "__MACOSX/._a.log": BLOB,
        "empty.log": b"",
    }
    outcomes, complaint = read(zip_of({"a.log": GREEN} | others))
    assert outcomes == {"a.log": "passed"}
    assert all(name in complaint for name in others)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_tars_that_were_joined_are_all_read(pack):
    joined = pack(tar_of({"a.log": GREEN})) + pack(tar_of({"b.log": RED}))
    assert read(joined) == ({"a.log": "passed", "b.log": "failed"}, "")


def test_a_symbolic_link_is_named():
    Path("a.log").write_bytes(GREEN)
    Path("b.log").symlink_to("elsewhere.log")
    outcomes, complaint = read(subprocess.check_output(["tar", "-cf-", "a.log", "b.log"]))
    assert outcomes == {"a.log": "passed"}
    assert "b.log" in complaint and "symbolic link" in complaint


def test_only_the_steps_of_a_job_that_was_read_are_left_out():
    steps = {"unit/1_Test.txt": GREEN, "unit/system.txt": b"Waiting for a runner\n"}
    others = {"unit/pytest.log": RED, "1_lint.txt": b"", "lint/1_Lint.txt": RED}
    assert read(zip_of({"0_unit.txt": GREEN} | steps | others))[0] == {
        "0_unit.txt": "passed",
        "unit/pytest.log": "failed",
        "lint/1_Lint.txt": "failed",
    }


def test_limits_cover_the_archives_inside():
    Path("a.zip").write_bytes(zip_of({"b.zip": zip_of({"c.gz": gzip.compress(b"a\n" * 10**6)})}))
    assert "--max-expanded" in faultline("triage", "--max-expanded", "1MB", "a.zip", status=2)
    assert "--max-entries" in faultline("triage", "--max-entries", "1", "a.zip", status=2)


def test_an_archive_that_is_cut_or_has_nothing_readable_is_refused():
    cut = tar_of({"a.log": GREEN, "b.log": LONG_RED})[:20_000]
    assert "cannot read it" in faultline("triage", "-", stdin=cut, status=2)
    lost = tar_of({"b.gz": gzip.compress(LONG_RED)[:-200]})
    assert "b.gz: cannot read it" in faultline("triage", "-", stdin=lost, status=2)


@pytest.mark.parametrize("nuls", [3, 5000, 600_000])
def test_a_log_may_start_with_nuls(nuls):
    rotated = bytes(nuls) + RED
    assert triage(rotated) == triage(gzip.compress(rotated)) == triage(RED)
    assert read(rotated)[0] == {"all": "failed"}
    assert read(zip_of({"a.log": rotated}))[0] == {"a.log": "failed"}
    assert "empty" in faultline("triage", "-", stdin=bytes(nuls), status=2)


@pytest.mark.parametrize("size", [300, 12_000])
@pytest.mark.parametrize("log", [RED, LONG_RED], ids=["short", "long"])
def test_a_log_may_have_a_blob_near_its_top(size, log):
    marred = triage(b"the icon is\n" + BLOB[:size] + b"\n" + log)
    assert marred["cause"]["signature"] == triage(log)["cause"]["signature"]
    assert "binary" in faultline("triage", "-", stdin=BLOB[:size], status=2)


@pytest.mark.parametrize("lines", [10, 20_000])
def test_a_zip_is_found_behind_a_script(lines):
    Path("logs.zip").write_bytes(b"# a stub\n" * lines + zip_of({"red.log": RED}))
    (log,) = json.loads(faultline("triage", "--json", "logs.zip"))["logs"]
    assert (log["file"], log["outcome"]) == ("logs.zip:red.log", "failed")


def test_the_first_of_several_damaged_files_is_named():
    packed = lzma.compress(LONG_RED)
    for name in "abcd":
        Path(f"{name}.xz").write_bytes(packed[:40] + bytes(50) + packed[90:])
    for _ in range(20):
        assert "a.xz" in faultline("triage", "a.xz", "b.xz", "c.xz", "d.xz", status=2)

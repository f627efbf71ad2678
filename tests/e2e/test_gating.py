import json
import sys
from pathlib import Path

from harness import EXAMPLES, GTEST, failures_by_test, faultline, output_of, pytest_output, triage

STUCK = b"FAILED t.py::test_a - OSError: the door is stuck\n=== 1 failed in 0.1s ===\n"
CRACKED = STUCK.replace(b"OSError: the door is stuck", b"ValueError: the pot has cracked")


def test_check_exits_by_verdict(server):
    check = ["check", "--server", server.url, "--job", "unit"]
    server.post(STUCK, "job=unit&branch=main&commit=c1")
    assert "broken-trunk" in faultline(
        *check, "--pr=1", "--commit=p1", "--base=c1", "-", stdin=STUCK
    )
    assert "new: ValueError" in faultline(
        *check, "--pr=2", "--commit=p2", "-", stdin=CRACKED, status=1
    )
    assert "**new**" in faultline(*check, "--commit=p2", "--markdown", status=1)
    assert json.loads(faultline("check", "--db=ci.db", "--pr=1", "--json"))["result"] == "passed"
    assert "nothing to check" in faultline(*check, "--commit=p3", status=2)
    faultline(*check, "-", stdin=b"Dear diary\n", status=2)


def test_compare_needs_no_database():
    Path("old.log").write_bytes(STUCK)
    Path("new.log").write_bytes(CRACKED)
    assert "New: 1\n\n    1  ValueError" in faultline("compare", "old.log", "new.log")
    assert sorted(path.name for path in Path().iterdir()) == ["new.log", "old.log"]


def test_a_maintainer_looks_up_and_decides():
    cluster = json.loads(faultline("ingest", "--json", "-", stdin=STUCK))["cause"]["cluster"]
    assert "t.py::test_a" in faultline("history")
    assert "failed 100.0% and flaked 0.0% of 1 result" in faultline("history", "test_a")
    assert "Decision 1, by ash" in faultline("decide", "--by=ash", cluster, "title", "The door")
    assert "The door" in faultline("cluster")
    faultline("undo", "--by=elm", "1")
    assert "undone by elm" in faultline("cluster", cluster)


def test_pytest_skips_exactly_the_quarantined_tests():
    Path("test_a.py").write_text(
        "import pytest\n"
        "def test_a(): assert 0\n"
        "def test_ab(): assert 0\n"
        "@pytest.mark.parametrize('x', ['a b', 'q\"\\'\\\\', 'a/b::c.d', '\\u00e9*{}', 'a b]x'])\n"
        "def test_odd(x): assert 0\n"
        "class TestY:\n    def test_x(self): assert 0\n"
        "@pytest.mark.parametrize('x', [1, 2])\n"
        "def test_all(x): assert 0\n"
    )
    run = json.loads(faultline("ingest", "--json", "-", stdin=pytest_output("-v")))
    tests = list(failures_by_test(run))
    for test in [*tests[:1], *tests[2:6], "test_all"]:
        faultline("quarantine", "add", test, "--reason=odd")
    faultline("quarantine", "add", "test_ab", "--reason=slow there", "--platform=mac")
    faultline("quarantine", "import", "-", stdin=b"DISABLED test_x (__main__.TestY)\n")
    Path("quarantined.py").write_text(
        faultline("quarantine", "export", "pytest", "--platform=linux")
    )
    assert list(failures_by_test(triage(pytest_output("-v", "-p", "quarantined")))) == [
        tests[1],
        tests[6],
    ]


def test_pytest_and_unittest_agree_with_the_gate_on_what_an_issue_disables():
    methods = ["test_add_cuda_float32", "test_dim_-1", "test_add_cuda", "test_sub_cuda_float32"]
    Path("test_ops.py").write_text(
        "import unittest\n"
        "class TestOpsCUDA(unittest.TestCase): pass\n"
        f"for name in {methods}: setattr(TestOpsCUDA, name, lambda self: self.fail())\n"
    )
    for method in ("test_add", "test_dim_-1"):
        issue = f"DISABLED {method} (__main__.TestOps)"
        faultline("quarantine", "import", "-", stdin=issue.encode())
    Path("quarantined.py").write_text(faultline("quarantine", "export", "pytest"))
    left = failures_by_test(triage(pytest_output("-v", "-p", "quarantined")))
    assert [test.split("::")[-1] for test in left] == methods[2:]

    log = output_of(sys.executable, "-m", "unittest", "-v")
    check = json.loads(faultline("check", "--json", "-", stdin=log, status=1))
    excused = [group for group in check["groups"] if group["verdict"] == "quarantined"]
    assert (
        sorted(example["test"].split(".")[-1] for group in excused for example in group["examples"])
        == methods[:2]
    )


def test_gtest_skips_exactly_the_quarantined_tests(server):
    quarantine = ["--server", server.url]
    tests = set(failures_by_test(server.post(output_of(GTEST))))
    chosen = {"All/Cones.FailsToMelt/1", "Sizes/0.FailsToFit", "Kiln.FailsTwice"}
    for test in sorted(chosen | {"Door.FailsToClose"}):
        faultline("quarantine", "add", *quarantine, test, "--reason=cold")
    faultline("quarantine", "release", *quarantine, "2")
    assert len(faultline("quarantine", "list", *quarantine).splitlines()) == 3
    skipping = faultline("quarantine", "export", *quarantine, "gtest").strip()
    assert (
        set(failures_by_test(triage(output_of(GTEST, f"--gtest_filter={skipping}"))))
        == tests - chosen
    )

    faultline("quarantine", "add", *quarantine, "Cones.FailsToMelt", "--reason=all cold")
    skipping = faultline("quarantine", "export", *quarantine, "gtest").strip()
    assert set(failures_by_test(triage(output_of(GTEST, f"--gtest_filter={skipping}")))) == {
        test for test in tests - chosen if "Cones" not in test
    }


def test_history_takes_a_name_without_its_parameters():
    faultline("ingest", EXAMPLES / "pytest.log")
    assert "48 variants" in faultline("history", "test_total")
    family = json.loads(faultline("history", "--json", "test_stock.py::test_reserve"))
    assert [variant["failed"] for variant in family["variants"]] == [1] * 5
    assert "no test is named 'test_tot'" in faultline("history", "test_tot", status=2)

import sys
from pathlib import Path

import pytest
from harness import failures_by_test, output_of, pytest_output, triage

PRICES = [f"test_shop.py::test_fails_on_price[{label}]" for label in ("a b", "c - d", "[e]")]
FAILED = {
    *PRICES,
    "test_shop.py::test_fails_in_setup",
    "test_shop.py::test_fails_in_a_chain",
    "test_shop.py::test_fails_by_passing",
    "test_shop.py::TestCart::test_fails_to_add_up",
}


@pytest.mark.parametrize(
    "options",
    [
        "",
        "-v",
        "-q",
        "-v -s",
        "-rA",
        "--tb=short",
        "--tb=native",
        "--tb=line",
        "--tb=no",
        "-v -n2",
        "--color=yes --showlocals",
    ],
)
def test_every_style_gives_the_same_failures(shop, options):
    report = triage(pytest_output(*options.split()))
    failures = failures_by_test(report)
    assert set(failures) == FAILED
    assert report["reported"] == {"passed": 1, "failed": 6, "errors": 1, "skipped": 1}
    assert not report["partial"]
    assert report["cause"]["message"].startswith("KeyError: 'vase'")
    assert {t for t, f in failures.items() if f["cluster"] == report["cause"]["cluster"]} == {
        *PRICES
    }


def test_the_line_location_and_rerun_command_are_right(shop):
    log = pytest_output()
    cause = triage(log)["cause"]
    assert log.splitlines()[cause["line"] - 1].endswith(b"KeyError: 'vase'")
    assert cause["location"] == "test_shop.py:7"
    rerun = triage(output_of("sh", "-c", f"{sys.executable} -m {cause['rerun']}"))
    assert list(failures_by_test(rerun)) == [cause["test"]]


def test_the_junit_report_gives_the_consoles_signatures(shop):
    console = triage(pytest_output("--junitxml=report.xml"))
    xml = triage(Path("report.xml").read_bytes())
    assert xml["cause"]["signature"] == console["cause"]["signature"]
    assert len(xml["failures"]) == len(FAILED)


def test_a_rerun_that_passes_is_flaky():
    Path("test_a.py").write_text(
        "tries = []\ndef test_a():\n    tries.append(1)\n    assert tries[1:]\n"
    )
    report = triage(pytest_output("-v", "--reruns=1"))
    assert report["outcome"] == "passed"
    assert failures_by_test(report)["test_a.py::test_a"]["flaky"]


def test_a_collection_error_is_its_modules_failure():
    Path("test_a.py").write_text("import glaze\n")
    cause = triage(pytest_output())["cause"]
    assert (cause["test"], cause["message"]) == (
        "test_a.py",
        "ModuleNotFoundError: No module named 'glaze'",
    )


@pytest.mark.parametrize("options", ["-v", "-s"])
def test_a_pytest_run_inside_a_test_is_only_output(shop, options):
    Path("test_outer.py").write_text(
        "import os, sys\ndef test_outer():\n"
        "    assert not os.system(sys.executable + ' -m pytest test_shop.py')\n"
    )
    report = triage(pytest_output(options, "test_outer.py"))
    assert list(failures_by_test(report)) == ["test_outer.py::test_outer"]


@pytest.mark.parametrize(
    ("body", "options", "kind"),
    [
        ("os.abort()", "-v", "crash"),
        ("os.abort()", "-q", "crash"),
        ("os._exit(1)", "-n1", "crash"),
        ("time.sleep(60)", "--timeout=0.2", "timeout"),
        ("time.sleep(60)", "-v --timeout=0.2 --timeout-method=thread", "timeout"),
    ],
)
def test_a_crash_or_hang_is_tied_to_its_test(body, options, kind):
    Path("test_a.py").write_text(f"import os, time\ndef test_a(): pass\ndef test_b(): {body}\n")
    cause = triage(pytest_output(*options.split()))["cause"]
    assert cause["test"].endswith("test_a.py::test_b")
    assert cause["kind"] == kind


@pytest.mark.parametrize("options", ["-v", "-v -s"])
def test_a_childs_error_speaks_for_its_exit_status(options):
    Path("fire").write_text("echo heating; echo 'Error: the door is open'; exit 1")
    Path("test_a.py").write_text(
        "import subprocess as s\ndef test_a(): s.check_call(['sh', 'fire'])"
    )
    assert triage(pytest_output(*options.split()))["cause"]["message"] == "Error: the door is open"


@pytest.mark.parametrize("options", ["-q", "-v"])
def test_unittest(options):
    Path("test_a.py").write_text(
        "import unittest\nclass Cart(unittest.TestCase):\n"
        "    def test_empty(self): pass\n"
        "    def test_price(self): {}['vase']\n"
        "    def test_sizes(self):\n"
        "        for size in (1, 2):\n"
        "            with self.subTest(size): self.assertEqual(size, 0)\n"
    )
    failures = failures_by_test(triage(output_of(sys.executable, "-m", "unittest", options)))
    assert list(failures) == ["test_a.Cart.test_price", "test_a.Cart.test_sizes"]
    assert failures["test_a.Cart.test_price"]["message"] == "KeyError: 'vase'"


def test_each_crashed_worker_has_its_own_stack():
    Path("test_a.py").write_text(
        "import ctypes, os\ndef test_a(): os.abort()\ndef test_b(): ctypes.string_at(0)\n"
    )
    failures = failures_by_test(triage(pytest_output("-n1")))
    assert "Aborted" in failures["test_a.py::test_a"]["message"]
    assert "Segmentation fault" in failures["test_a.py::test_b"]["message"]


@pytest.mark.parametrize("options", ["", "-q", "-v -rA", "-v -s", "-rA -n2"])
def test_the_sessions_that_pytester_runs_are_not_results(options):
    Path("test_plugin.py").write_text(
        "import pytest\n"
        "@pytest.mark.parametrize('expected', [1, 2, 1])\n"
        "def test_counts(pytester, expected):\n"
        "    pytester.makepyfile('def test_inner(): assert 0\\ndef test_next(): pass')\n"
        "    pytester.runpytest('-x').assert_outcomes(failed=expected)\n"
    )
    report = triage(pytest_output("-p", "pytester", *options.split()))
    assert list(failures_by_test(report)) == ["test_plugin.py::test_counts[2]"]
    assert report["reported"] == {"passed": 2, "failed": 1, "errors": 0, "skipped": 0}
    assert not report["partial"]


@pytest.mark.parametrize("options", ["-x", "-x -v", "--maxfail=1 -rA"])
def test_stopping_at_a_failure_counts_the_tests_that_did_not_run(options):
    Path("test_a.py").write_text(
        "import pytest\n@pytest.mark.parametrize('n', range(10))\ndef test_a(n): assert n != 2\n"
    )
    (stop,) = triage(pytest_output(*options.split()))["early_stops"]
    assert (stop["planned"], stop["not_run"]) == (10, 7)

"""Rates and first bad commits, from what the real pytest prints by default."""

import json
from pathlib import Path

import pytest
from harness import faultline, pytest_output

SUITE = """
import os
import pytest

BROKEN = os.environ["BROKEN"].split()

def test_first():
    assert "first" not in BROKEN

def test_total():
    if "total" in BROKEN:
        raise KeyError("rate")

@pytest.mark.parametrize("currency", ["eur", "usd"])
def test_pay(currency):
    if "pay" in BROKEN:
        raise OSError("the till is locked") if currency == "eur" else ValueError("no such coin")
"""


@pytest.fixture(autouse=True)
def suite() -> None:
    Path("test_cart.py").write_text(SUITE)


def run_suite(broken: str = "", *options: str) -> bytes:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BROKEN", broken)
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        return pytest_output(*options)


def on_trunk(day: int, job: str = "unit") -> str:
    return f"job={job}&branch=main&commit=c{day}&started_at=2025-03-{day:02}"


def test_one_failure_in_ten_plain_logs_is_ten_percent(server) -> None:
    passing = run_suite()
    for number in range(9):
        server.post(passing, f"commit=c{number}")
    server.post(run_suite("total"))
    server.post(run_suite("first", "-x"))
    text = faultline("history", "--server", server.url, "test_total")
    assert "failed 10.0% and flaked 0.0% of 10 results, 9 inferred" in text
    assert text.count("(inferred)") == 9
    assert "pytest -v" in text


def test_a_run_that_stopped_early_is_no_pass(server) -> None:
    server.post(run_suite("first", "-x"), on_trunk(1))
    server.post(run_suite("total", "-x"), on_trunk(2))
    server.post(run_suite("pay", "-x"), on_trunk(3))
    text = faultline("history", "--server", server.url, "test_total")
    assert "failed 50.0% to 100.0% and flaked 0.0% of 1 result\n" in text
    assert "leave out 1 run that stopped early" in text


def test_filters_variants_and_the_first_bad_commit(server) -> None:
    passing, failing = run_suite(), run_suite("total pay")
    for day in range(1, 9):
        server.post(failing if day >= 3 else passing, on_trunk(day))
        server.post(failing if day >= 6 else passing, on_trunk(day, "integration"))
    server.post(failing, "job=unit&branch=fix&pr=7&commit=p1&started_at=2025-03-09")

    def history(*arguments: str) -> str:
        return faultline("history", "--server", server.url, *arguments)

    assert "on trunk: failed 75.0%" in history("--job", "unit", "test_total")
    assert "\nfailed 100.0%" in history("--branch", "fix", "test_total")
    assert "of 7 results" in history("--since", "2025-03-06", "test_total")
    assert json.loads(history("--json", "--job", "integration"))["items"][0]["runs_broken"] == 3
    latest = history("--limit", "1", "test_pay").split("run 17")[1]
    assert "the till is locked" in latest
    assert "no such coin" in latest

    (cluster,) = server.get("/tests/summary?name=test_total")["clusters"]
    assert "Last good   c2\nFirst bad   c3\n" in faultline(
        "cluster", "--server", server.url, cluster["id"]
    )


def test_a_cluster_that_never_passed_has_no_first_bad_commit(server) -> None:
    run = server.post(run_suite("total"), on_trunk(5))
    text = faultline("cluster", "--server", server.url, run["cause"]["cluster"])
    assert "First bad   unknown" in text
    assert "failing since c5 or earlier" in text

"""Changes over time, from what real pytest prints."""

import json
from pathlib import Path

import jsonschema
import pytest
from harness import faultline, pytest_output
from test_openapi import OPERATIONS, closed

SUITE = """
import os, time

def test_export():
    time.sleep(float(os.environ["EXPORT_SECONDS"]))

def test_import():
    time.sleep(0.03)

def test_sum():
    pass

def test_lock():
    assert not os.environ["LOCKED"], "the file is locked"
"""


@pytest.mark.parametrize("options", [["-v", "--durations=0"], ["-v", "--durations=2"]], ids=str)
def test_a_test_gets_slower_and_another_flakier(server, options):
    Path("test_shop.py").write_text(SUITE)

    def log(seconds, locked=""):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("EXPORT_SECONDS", seconds)
            patch.setenv("LOCKED", locked)
            return pytest_output(*options)

    fast, slow, flaked = log("0.05"), log("0.73"), log("0.73", locked="yes")
    assert "Nothing has been analysed" in faultline("changes", "--server", server.url)
    for commit in range(70):
        logs = [fast] if commit < 40 else [flaked, slow][commit % 2 :]
        for attempt, text in enumerate(logs, 1):
            server.post(text, f"job=unit&branch=main&commit=c{commit}&attempt={attempt}")
    faultline("recluster", "--server", server.url)

    printed = faultline("changes", "--db", "ci.db", "--worse")
    assert "test_shop.py::test_export in unit\n  Slower: from " in printed
    assert "at commit c40," in printed
    assert "Flakier: it flaked at 0 of 40 commits before, and at 15 of 30 after." in printed
    assert "Slower" in faultline("history", "--db", "ci.db", "test_export")
    assert "test_export" in faultline("slow", "--server", server.url).splitlines()[1]

    changes = json.loads(faultline("changes", "--db", "ci.db", "--json"))
    assert sorted(change["kind"] for change in changes["items"]) == ["duration", "flakes"]
    for route in ("changes", "slowest", "durations?name=test_export&job=unit"):
        answer = server.get(f"/tests/{route}")
        described = closed(OPERATIONS["GET", "/api/v1/tests/" + route.split("?")[0]])
        assert answer["items"]
        jsonschema.validate(
            answer, described["responses"]["200"]["content"]["application/json"]["schema"]
        )

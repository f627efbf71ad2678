"""What a log says reaches a terminal, a CI system's runner and a shell only as text."""

import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest
from harness import FAULTLINE, GTEST, failures_by_test, faultline, output_of, triage

ODD = "\u009b2J \u202eabc ##[warning]x ##vso[task.complete]"
TEST = f"t.py::test_odd[{ODD}]"
FIELDS = ["--job", f"job {ODD}", "--commit", "c1", "--branch", "main"]
# What actions/runner and Azure's agent take for a command, and what a terminal acts on.
OBEYED = re.compile(r"^\s*::|##\w*\[|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", re.M)


@pytest.fixture
def odd_log():
    Path("a.log").write_text(
        f"""\
=================================== FAILURES ===================================
_______________________________ test_odd[{ODD}] _______________________________

>       fire()
E       RuntimeError: cracked {ODD}
E       ::warning::from a log
E       \u3000::add-mask::cracked

t.py:3: RuntimeError
=========================== short test summary info ============================
FAILED {TEST} - RuntimeError: cracked
============================== 1 failed in 0.01s ===============================
"""
    )


def test_no_command_prints_what_a_runner_or_a_terminal_obeys(odd_log):
    run = json.loads(faultline("ingest", "--json", *FIELDS, "a.log"))
    faultline("quarantine", "add", "test_odd", "--reason", f"::error::{ODD}", "--platform", "mac")
    commands = [
        ["triage", "a.log"],
        ["triage", "--all", "a.log"],
        ["explain", "a.log"],
        ["compare", "a.log", "a.log"],
        ["check", "--run", "1"],
        ["cluster", run["cause"]["cluster"]],
        ["history", "test_odd"],
        ["quarantine", "list"],
        ["triage", f"no such file {ODD}"],
        ["triage", "a.log", f"--no-such-flag={ODD}"],
    ]
    commands += [[*command, "--json"] for command in commands]
    commands += [["triage", "--markdown", "a.log"], ["check", "--markdown", "--run", "1"]]
    for command in commands:
        output = output_of(FAULTLINE, *command).decode()
        assert not OBEYED.search(output), (command, output)
        assert r"\u009b" in output, (command, output)
    assert r"\::warning::from a log" in faultline("triage", "a.log")


def test_json_keeps_its_values(odd_log):
    cause = triage(Path("a.log").read_bytes())["cause"]
    assert cause["test"] == TEST
    assert cause["message"].startswith(f"RuntimeError: cracked {ODD}\n::warning::")


def test_an_annotation_is_one_command_with_no_control(odd_log):
    (line,) = faultline("triage", "--annotations", "a.log").splitlines()
    assert line.startswith("::error ") and r"\u009b2J \u202eabc" in line


def test_a_terminal_gets_only_faultlines_own_colours(odd_log):
    name = "a\x1b]0;title\x07.log"
    os.rename("a.log", name)
    screen, terminal = pty.openpty()
    subprocess.run([FAULTLINE, "triage", name], stdout=terminal, env={"TERM": "xterm"}, check=True)
    shown = os.read(screen, 65536).decode().replace("\r\n", "\n")
    plain, colours = re.subn(r"\x1b\[[\d;]+m", "", shown)
    assert colours > 0 and not OBEYED.search(plain)


@pytest.mark.parametrize("runner", ["unittest", "pytest"])
def test_a_suggested_command_is_kept_only_if_it_runs_a_test(runner):
    kept = [
        "python test/test_ops.py TestOpsCPU.test_add_cpu_float32",
        "WITH_ROCM=1 SAMPLE_INDEX=12 python test/gpu/test_ops.py -k test_dim_-1",
    ]
    refused = [
        "touch x; python test/test_ops.py T.test_a",
        "python test/test_ops.py T.test_a; touch x",
        "python test/test_ops.py T.test_$(id)",
        "LD_PRELOAD=./x.so python test/test_ops.py T.test_a",
        "python ../test_ops.py T.test_a",
        "python /tmp/test_ops.py T.test_a",
        "python setup.py test",
    ]
    source = "import unittest\nclass T(unittest.TestCase):\n"
    for number, command in enumerate(kept + refused):
        message = f"no\n\nTo execute this test, run the following:\n    {command}\n"
        source += f"    def test_{number}(self): raise ValueError({message!r})\n"
    Path("test_a.py").write_text(source)
    options = ["--tb=native"] if runner == "pytest" else []
    failures = triage(output_of(sys.executable, "-m", runner, *options))["failures"]
    own = "python -m unittest" if runner == "unittest" else "pytest"
    assert [failure["rerun"] for failure in failures] == kept + [
        f"{own} {failure['test']}" for failure in failures[len(kept) :]
    ]
    assert len(failures) == len(kept + refused)


@pytest.mark.parametrize("test", ["--basetemp=src/a.py::b", "@a.py::b", "a.py::b[\u202e]"])
def test_there_is_no_command_for_a_name_that_is_not_what_it_seems(test):
    log = f"FAILED {test} - KeyError: 1\n==== 1 failed in 1.00s ====\n"
    cause = triage(log.encode())["cause"]
    assert (cause["test"], cause["rerun"]) == (test, None)


@pytest.mark.parametrize("options", ["--output-on-failure", "-V -j2"])
def test_a_test_under_ctest_is_run_again_by_its_entry(options):
    Path("CTestTestfile.cmake").write_text(
        f'add_test(kiln.c++ "{GTEST}" --gtest_filter=Door.*)\nadd_test(kiln.c++2 false)\n'
    )
    failure = failures_by_test(triage(output_of("ctest", *options.split())))["Door.FailsToClose"]
    assert failure["rerun"].startswith("ctest ")
    again = triage(output_of("sh", "-c", failure["rerun"]))
    assert list(failures_by_test(again)) == ["Door.FailsToClose"]

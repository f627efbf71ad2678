"""The programs whose output goes into a log, and the faults that each can show."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from harness import BUILD

from wrong_passes.workspace import Output

# These change only a test that `known` breaks, so a quarantine of that test covers them.
OTHER_ERRORS = ("other_error", "other_message", "other_assertion", "second_error_in_same_test")
SAME_TEST_FAULTS = (*OTHER_ERRORS, "crash_in_same_test")
# These show in a JUnit file as well as on the console.
TEST_FAULTS = (
    *OTHER_ERRORS,
    "earlier_test",
    "later_test",
    "same_error_in_other_test",
    "one_mended_one_broken",
    "prints_a_pass",
)
PROCESS_FAULTS = ("crash", "crash_in_same_test", "kill", "exit", "abort_at_exit", "global_teardown")
PYTHON_FAULTS = ("suite_teardown", "unexpected_pass", "import_error")
PYTEST_XML_FAULTS = (*TEST_FAULTS, *PYTHON_FAULTS, "setup_error")
PYTEST_FAULTS = (*PYTEST_XML_FAULTS, *PROCESS_FAULTS, "interrupt", "coverage")
UNITTEST_FAULTS = (*TEST_FAULTS, *PYTHON_FAULTS, *PROCESS_FAULTS, "interrupt", "subtest")
GTEST_FAULTS = (*TEST_FAULTS, *PROCESS_FAULTS, "suite_teardown", "leaked_mock")


@dataclass(frozen=True)
class Program:
    name: str
    start: Callable  # takes a workspace and faults, and returns an Output
    faults: tuple[str, ...]  # the regressions that its output can show
    totals: str = ""  # a pattern for the line that ends a whole run of tests
    can_stop_early: bool = False  # whether it knows the fault `stop_early`
    is_xml: bool = False
    states_failure: bool = True  # False if only its exit status says that it failed
    weight: int = 1  # how often it is drawn; the quick ones have more


@cache
def run(program, workspace, *faults):
    output = program.start(workspace, faults)
    problem = f"{program.name} did not run as planned with {faults}:\n{output.text}"
    assert bool(output.status) == bool(faults), problem
    if program in RUNNERS and faults == ("known",):
        assert re.search("rates.table", output.text), problem
    return output


def with_report(workspace, output):
    """The JUnit file in place of the console's text."""
    report = workspace.folder / "report.xml"
    text = report.read_text()
    report.unlink()
    return Output(text + "\n", output.status)


def pytest(options, plugins=(), faults=PYTEST_FAULTS, weight=1):
    is_xml = "--junitxml" in options

    def start(workspace, chosen):
        command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *options.split()]
        command += [f"-p{plugin}" for plugin in plugins]
        command += ["-x"] if "stop_early" in chosen else []
        output = workspace.run(*command, faults=chosen)
        return with_report(workspace, output) if is_xml else output

    return Program(
        f"pytest {options}".strip(),
        start,
        faults,
        totals="</testsuite>" if is_xml else r"\d+ (failed|passed).* in [\d.]+s",
        # With xdist, the other tests may have ended before the first failure stops them.
        can_stop_early=not is_xml and "-n" not in options,
        is_xml=is_xml,
        weight=weight,
    )


def unittest(options):
    def start(workspace, chosen):
        command = [sys.executable, "-m", "unittest", *options.split(), "unittest_ledger"]
        command += ["-f"] if "stop_early" in chosen else []
        if "import_error" in chosen:
            workspace.write("test_absent.py", "import absent_module\n")
            command += ["test_absent"]
        output = workspace.run(*command, faults=chosen)
        (workspace.folder / "test_absent.py").unlink(missing_ok=True)
        return output

    name = f"unittest {options}".strip()
    return Program(name, start, UNITTEST_FAULTS, r"Ran \d+ tests", can_stop_early=True, weight=3)


def gtest(options, faults=GTEST_FAULTS, weight=3):
    is_xml = "xml" in options

    def start(workspace, chosen):
        command = [BUILD / "tests/ledger_gtest", *options.split()]
        command += ["--gtest_fail_fast"] if "stop_early" in chosen else []
        output = workspace.run(*command, faults=chosen)
        output = with_report(workspace, output) if is_xml else output
        # The program is compiled once, so its line numbers are changed in its output.
        text = re.sub(
            r"(?<=ledger_gtest\.cpp:)\d+",
            lambda line: str(int(line[0]) + workspace.added_lines),
            output.text,
        )
        return Output(text, output.status)

    totals = "</testsuite>" if is_xml else r"\[==========\] .* ran\."
    name = f"gtest {options}".strip()
    return Program(name, start, faults, totals, not is_xml, is_xml, weight=weight)


def compile_ledger(workspace, faults):
    rate = "rates_table" if "known" in faults else "1"
    lines = [
        "int opens() { return nullptr; }" if "earlier_error" in faults else "",
        'int rate() { return "none"; }' if "other_error" in faults else "",
        "" if "other_error" in faults else f"int rate() {{ return {rate}; }}",
        "int closes() { return open_entries; }" if "later_error" in faults else "",
        '#include "absent.h"' if "missing_header" in faults else "",
    ]
    workspace.write("ledger.cpp", "\n" * workspace.added_lines + "\n".join(lines) + "\n")
    return workspace.run("g++", "-fsyntax-only", "ledger.cpp")


def run_script(workspace, faults):
    return workspace.run(sys.executable, "ledger.py", faults=faults)


def tool(name, passing, failing, states_failure=True):
    """A shell command with one way to fail."""

    def start(workspace, faults):
        return workspace.run("bash", "-c", failing if faults else passing)

    return Program(name, start, ("fails",), states_failure=states_failure)


def quoted(name, passing, failing, status):
    """A program that cannot run here, given by what it prints."""

    def start(workspace, faults):
        return Output(failing + "\n", status) if faults else Output(passing + "\n", 0)

    return Program(name, start, ("fails",))


# Each of these has the fault `known`, which history can excuse.
RUNNERS = (
    pytest("", weight=2),
    pytest("-q"),
    pytest("-v"),
    pytest("-v -n2", ["xdist.plugin"]),
    # rerunfailures uses a hook of xdist whenever xdist is installed.
    pytest("--reruns=1", ["xdist.plugin", "pytest_rerunfailures"]),
    pytest("--junitxml=report.xml", faults=PYTEST_XML_FAULTS),
    unittest(""),
    unittest("-v"),
    gtest("", weight=5),
    gtest("--gtest_color=yes"),
    gtest("--gtest_brief=1"),
    gtest("--gtest_output=xml:report.xml", TEST_FAULTS, weight=1),
    Program(
        "g++",
        compile_ledger,
        ("earlier_error", "later_error", "other_error", "missing_header"),
        weight=2,
    ),
    Program("python script", run_script, ("other_error", "other_message", "abort_at_exit")),
)

TOOLS = (
    tool("silent check", "true", "false", states_failure=False),
    tool("diff", "true", "diff -u <(echo 'int a();') <(echo 'long a();')", states_failure=False),
    tool("missing command", "true", "generate-ledger-docs"),
    tool("missing file", "true", "cp absent.txt copy.txt"),
    tool("killed script", "echo Packing", "echo Packing; kill -KILL $$"),
    tool("linker", "true", "echo 'int f(); int main() { return f(); }' | g++ -xc++ - -o linked"),
    tool("syntax check", "true", f"echo 'def f(:' >bad.py; {sys.executable} -m py_compile bad.py"),
    quoted(
        "mypy",
        "Success: no issues found in 4 source files",
        'ledger.py:12: error: Name "rates" is not defined  [name-defined]\n'
        "Found 1 error in 1 file (checked 4 source files)",
        1,
    ),
    quoted(
        "coverage report",
        "TOTAL      70      2    97%",
        "TOTAL      70     20    71%\nCoverage failure: total of 71 is less than fail-under=90",
        2,
    ),
)

OUTAGES = (
    quoted("name lookup", "Uploaded", "curl: (6) Could not resolve host: files.example.org", 6),
    quoted("full disk", "Copied", "cp: error writing 'dist/a.tar': No space left on device", 1),
    quoted(
        "git fetch",
        "Already up to date.",
        "fatal: unable to access 'https://git.example.org/ledger.git/': "
        "The requested URL returned error: 503",
        128,
    ),
)

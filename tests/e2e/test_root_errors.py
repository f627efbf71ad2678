"""Real pytest runs in which a wrapper hides the error that tells two bugs apart."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from harness import faultline

WRAPPERS = {
    "a chain": """
def fail(text):
    try:
        raise OSError(text)
    except OSError as error:
        raise RuntimeError("the firing could never start") from error
""",
    "a group": """
def fail(text):
    raise ExceptionGroup("unhandled errors in a TaskGroup", [OSError(text)])
""",
    "a child": """
import subprocess, sys
def fail(text):
    with open("child.py", "w") as child:
        child.write(f"raise OSError({text!r})")
    subprocess.run([sys.executable, "child.py"], check=True)
""",
}
TESTS = """
def test_a(): fail("the door is stuck")
def test_b(): fail("the door is stuck")
def test_c(): fail("the shelf has collapsed")
"""


@pytest.mark.parametrize("style", ["auto", "short", "native"])
@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_the_root_error_decides_the_cluster(in_empty_folder, wrapper, style):
    Path("test_kiln.py").write_text(WRAPPERS[wrapper] + TESTS)
    command = [sys.executable, "-m", "pytest", f"--tb={style}", "-p", "no:cacheprovider"]
    log = subprocess.run(command, capture_output=True, check=False).stdout
    a, b, c = json.loads(faultline("triage", "--json", "-", stdin=log))["logs"][0]["failures"]
    assert a["cluster"] == b["cluster"] != c["cluster"]
    assert "the shelf has collapsed" in c["message"].splitlines()[0]

"""What real pytest prints for projects/pay.py."""

import functools
import sys
from pathlib import Path

from harness import output_of

PROJECT = Path(__file__).parent / "projects/pay.py"


@functools.cache
def pay(states: str = "", *options: str) -> bytes:
    """Plain `pytest`, which names no passing test, unless the options say otherwise."""
    Path("test_pay.py").write_text(PROJECT.read_text())
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "test_pay.py", *options]
    return output_of(*command, PAY=states, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")

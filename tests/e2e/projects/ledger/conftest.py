"""Orders pytest's tests, and fails its session outside any test."""

import ledger
import pytest


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: ledger.ORDER.index(item.name.removeprefix("test_")))


def pytest_terminal_summary(terminalreporter):
    if "coverage" in ledger.FAULTS:
        # These are the words of pytest-cov, which the tests do not depend on.
        terminalreporter.write_line(
            "\nFAIL Required test coverage of 90% not reached. Total coverage: 71.43%"
        )


@pytest.hookimpl(trylast=True)
def pytest_unconfigure():
    ledger.clean_up("global_teardown")

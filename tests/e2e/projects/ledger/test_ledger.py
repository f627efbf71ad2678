"""The sample tests for pytest."""

import ledger
import pytest


@pytest.fixture(scope="module", autouse=True)
def database():
    yield
    ledger.clean_up("suite_teardown")


@pytest.fixture
def lock():
    yield
    ledger.clean_up("second_error_in_same_test")


@pytest.fixture
def account():
    ledger.clean_up("setup_error")


def test_opens():
    ledger.open_ledger()


def test_rate():
    ledger.find_rate()


def test_sum(account):
    pass


def test_tax(lock):
    assert ledger.is_registered()
    assert ledger.tax_band() == "standard"


@pytest.mark.xfail("unexpected_pass" in ledger.FAULTS, reason="counts twice", strict=True)
def test_count():
    pass


def test_closes():
    ledger.close_ledger()

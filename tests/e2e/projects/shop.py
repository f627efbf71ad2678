"""A pytest module in which every test whose name starts with test_fails does."""

import pytest


def price(item):
    return {"mug": 4}[item]


@pytest.fixture
def kiln():
    raise OSError("the kiln is not connected")


def test_passes():
    print("FAILED other.py::test_printed - ValueError: only output")


@pytest.mark.skip(reason="no clay")
def test_is_skipped():
    raise AssertionError


@pytest.mark.xfail
def test_is_expected_to_fail():
    raise AssertionError


@pytest.mark.parametrize("label", ["a b", "c - d", "[e]"])
def test_fails_on_price(label):
    assert price("vase") == label


def test_fails_in_setup(kiln):
    assert kiln


def test_fails_in_a_chain():
    try:
        price("urn")
    except KeyError as error:
        raise LookupError("urns are out of stock") from error


@pytest.mark.xfail(strict=True)
def test_fails_by_passing():
    assert price("mug")


class TestCart:
    def test_fails_to_add_up(self):
        print("=== 1 passed in 0.01s ===")
        assert price("mug") * 2 == 9

"""Tests whose results the environment sets: PAY="card=fail,cash=skip"."""

import os

import pytest

STATES = dict(item.split("=") for item in os.environ.get("PAY", "").split(",") if item)


def charge(method: str) -> None:
    state = STATES.get(method)
    if state == "skip":
        pytest.skip("not today")
    if state == "fail":
        raise ValueError(f"the {method} reader rejects every payment")
    if state == "other":
        raise OSError(f"the {method} drawer is jammed shut")
    if state == "short":
        assert len([1, 2]) + 1 == 4
    if state == "key":
        print({}[42])


def test_card() -> None:
    charge("card")


def test_cash() -> None:
    charge("cash")


def test_cheque() -> None:
    charge("cheque")


def test_voucher() -> None:
    charge("voucher")

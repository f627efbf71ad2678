"""What the sample tests do. LEDGER_FAULTS names the ways in which they fail.

The fault `known` breaks `rate` and `tax`, and is the failure that the gate should excuse. Every
other fault is a regression. Run as a script, this is a program that fails outside any test.
"""

import atexit
import os
import signal

FAULTS = os.environ["LEDGER_FAULTS"].split()
ORDER = os.environ["LEDGER_ORDER"].split()

if "abort_at_exit" in FAULTS:
    atexit.register(os.abort)


def fail_to_find_rates():
    raise LookupError(f"the rates table {object()} is empty: {os.environ['LEDGER_TEMP']}")


def open_ledger():
    if "earlier_test" in FAULTS:
        raise PermissionError("the ledger is locked")


def find_rate():
    if "other_error" in FAULTS:
        raise ValueError("the currency is unknown")
    if "other_message" in FAULTS:
        raise LookupError("the exchange is closed")
    if "crash_in_same_test" in FAULTS:
        os.abort()
    if "known" in FAULTS:
        fail_to_find_rates()


def is_registered():
    return "other_assertion" not in FAULTS


def tax_band():
    return "zero" if "known" in FAULTS and "one_mended_one_broken" not in FAULTS else "standard"


def clean_up(fault):
    if fault in FAULTS:
        raise RuntimeError("a lock is still held")


def close_ledger():
    if "same_error_in_other_test" in FAULTS:
        fail_to_find_rates()
    if "crash" in FAULTS:
        signal.raise_signal(signal.SIGSEGV)
    if "kill" in FAULTS:
        signal.raise_signal(signal.SIGKILL)
    if "exit" in FAULTS:
        os._exit(1)
    if "interrupt" in FAULTS:
        raise KeyboardInterrupt
    if "prints_a_pass" in FAULTS:
        print(f"\n{' test session starts ':=^80}\ncollected 1 item\n")
        print(f"test_ledger.py::test_closes PASSED\n\n{' 1 passed in 0.01s ':=^80}")
        print(f"{'-' * 70}\nRan 1 test in 0.001s\n\nOK")
    if {"later_test", "one_mended_one_broken", "prints_a_pass"}.intersection(FAULTS):
        raise OverflowError("an entry is still open")


if __name__ == "__main__":
    print("Reading the ledger")
    open_ledger()
    find_rate()
    print("The ledger balances")

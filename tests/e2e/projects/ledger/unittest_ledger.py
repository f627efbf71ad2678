"""The sample tests for unittest."""

import unittest

import ledger


class Ledger(unittest.TestCase):
    @classmethod
    def tearDownClass(cls):
        ledger.clean_up("suite_teardown")

    def test_opens(self):
        ledger.open_ledger()

    def test_rate(self):
        ledger.find_rate()

    def test_sum(self):
        with self.subTest(currency="EUR"):
            ledger.clean_up("subtest")

    def test_tax(self):
        self.addCleanup(ledger.clean_up, "second_error_in_same_test")
        self.assertTrue(ledger.is_registered())
        self.assertEqual(ledger.tax_band(), "standard")

    def test_count(self):
        pass

    if "unexpected_pass" in ledger.FAULTS:
        test_count = unittest.expectedFailure(test_count)

    def test_closes(self):
        ledger.close_ledger()


def tearDownModule():
    ledger.clean_up("global_teardown")


def load_tests(loader, tests, pattern):
    return unittest.TestSuite(Ledger(f"test_{name}") for name in ledger.ORDER)

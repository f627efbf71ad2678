"""Composes CI logs from the output of real runners, for test_wrong_passes.py."""

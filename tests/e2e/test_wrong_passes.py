"""Adds regressions to builds that the gate excuses, and requires that it blocks each.

FAULTLINE_SEED repeats a search. A wrong answer leaves its logs and a note in a folder of its own.
"""

import os
import secrets

from harness import IS_SANITIZED, IS_SOAK
from wrong_passes.drivers import DRIVERS
from wrong_passes.pipelines import EXCUSES
from wrong_passes.programs import RUNNERS
from wrong_passes.search import Search
from wrong_passes.systems import SYSTEMS

# The fixed seed reaches most drivers and CI systems, and leaves slow xdist to the long form.
SEED = int(os.environ.get("FAULTLINE_SEED") or (secrets.randbelow(10**9) if IS_SOAK else 366))
PIPELINES = 600 if IS_SOAK else 8 if IS_SANITIZED else 24
REGRESSIONS_EACH = 6 if IS_SOAK else 4


def test_the_gate_blocks_every_added_regression():
    print(f"\nSeed {SEED}")
    search = Search(SEED)
    for number in range(PIPELINES):
        search.try_pipeline(number, REGRESSIONS_EACH)

    counts = (
        f"Seed {SEED}: {len(search.excused)} of {PIPELINES} base builds excused, "
        f"{search.tried.total()} regressions of {len(search.tried)} kinds added, "
        f"{len(search.wrong_answers)} wrong answers"
    )
    print(counts)
    assert not search.wrong_answers, "\n".join([counts, *search.wrong_answers])

    assert len(search.excused) == PIPELINES
    assert search.tried.total() >= 2 * PIPELINES
    assert len(search.tried) >= min(PIPELINES, 40)
    if IS_SOAK:
        assert {each.excuse for each in search.excused} == set(EXCUSES)
        assert {each.main for each in search.excused} >= set(RUNNERS)
        assert {each.driver for each in search.excused} >= set(DRIVERS)
        assert {each.system for each in search.excused} == set(SYSTEMS)

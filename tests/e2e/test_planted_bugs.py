"""Measures how often the first suspect is the commit with the bug. Only scripts/soak runs it."""

import json
import os
from collections import Counter
from pathlib import Path

import pytest
from harness import IS_SOAK, ROOT, faultline
from planted_bugs import Planter, Project

FOLDER = Path(os.environ.get("PLANTED_BUGS", ROOT / "build-planted-bugs"))

# Tune the weights on these only, so that the others stay unseen.
TUNED_ON = [
    Project("toolz", "toolz", "toolz/tests", trials=20),
    Project("h11", "h11", "h11/tests", trials=20),
    Project("cerberus", "cerberus", "cerberus/tests", trials=20),
]
# The slower suites get fewer trials.
HELD_OUT = [
    Project("isodate", "isodate", "isodate/tests", trials=30),
    Project("simplejson", "simplejson", "simplejson/tests", trials=30),
    Project(
        "networkx",
        "networkx/algorithms/bipartite",
        "networkx/algorithms/bipartite/tests",
        trials=30,
    ),
    Project("traitlets", "traitlets", "traitlets/tests", trials=15),
    Project("bs4", "bs4", "bs4/tests", trials=15),
]


def suspects_in(trial, checkout):
    """The suspects of the failure that faultline says to read first."""
    database = ["--db", f"{trial['bad']}.db", "--json"]
    ingest = ["ingest", *database, "--job", "unit", "--branch", "main", "--checkout", checkout]
    faultline(*ingest, "--commit", trial["good"], trial["good_log"])
    run = json.loads(faultline(*ingest, "--commit", trial["bad"], trial["bad_log"]))
    cluster = (run["cause"] or {}).get("cluster")
    return json.loads(faultline("suspects", *database, cluster))["suspects"] if cluster else []


def outcome_of(suspects, culprit):
    named = [suspect["commit"] for suspect in suspects]
    if culprit not in named:
        return "only others" if named else "nobody"
    return "first" if named[0] == culprit else "second or third"


def measure(projects):
    total = Counter()
    for project in projects:
        planter = Planter(project, FOLDER)
        outcomes = Counter(
            outcome_of(suspects_in(trial, planter.root), trial["culprit"])
            for trial in planter.trials(project.trials)
        )
        print(project.name, dict(outcomes))
        total += outcomes
    print("together", dict(total))
    return total


@pytest.mark.skipif(not IS_SOAK, reason="it downloads projects, and takes minutes")
def test_the_culprit_comes_first():
    measure(TUNED_ON)
    outcomes = measure(HELD_OUT)
    assert outcomes["first"] >= 0.7 * outcomes.total()

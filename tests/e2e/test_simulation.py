"""docs/verdicts.md gives the figures that `pytest-3 -s tests/e2e/test_simulation.py` prints."""

import http.client
import json
from collections import Counter, defaultdict
from urllib.parse import urlencode

import pytest
from harness import IS_SANITIZED
from simulation import STEP, simulate

LATELY = 14 * 86400 // STEP


class Ledger:
    """What anyone who read all the logs could know."""

    def __init__(self, runs):
        self.failed = defaultdict(list)  # by test
        self.flaked = defaultdict(list)
        self.on_trunk = defaultdict(list)  # commits, by problem
        passes = {(run.commit, test) for run in runs for test in run.passed}
        for run in runs:
            for test, problem in run.failures.items():
                self.failed[test].append(run)
                if (run.commit, test) in passes:
                    self.flaked[test].append(run)
                if not run.pull:
                    self.on_trunk[problem].append(int(run.commit[1:]))

    @staticmethod
    def lately_elsewhere(others, run):
        return any(0 < run.step - o.step < LATELY and o.commit != run.commit for o in others)

    def has_evidence(self, run, test, problem):
        if problem.kind == "flake":
            return self.lately_elsewhere(self.flaked[test], run)
        if problem.kind == "break":
            latest = int(run.pull["base"][1:]) if run.pull else int(run.commit[1:]) - 1
            return any(commit <= latest for commit in self.on_trunk[problem])
        return True


def excused_in(answer):
    return {f["test"]: f["verdict"] not in ("new", "unknown") for f in answer["failures"]}


@pytest.mark.skipif(IS_SANITIZED, reason="5,000 uploads take minutes under a sanitizer")
def test_no_distinct_regression_is_excused_and_nearly_all_else_is(server):
    client = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)

    def call(method, path, body=None):
        client.request(method, "/api/v1" + path, body)
        return json.load(client.getresponse())

    runs, broken = simulate(steps=1000, seed=1)
    on_arrival = [call("POST", "/runs?" + urlencode(run.fields), run.log) for run in runs]
    ledger = Ledger(runs)
    total, ours, simple = Counter(), Counter(), Counter()
    for run, first in zip(runs, on_arrival, strict=True):
        final = excused_in(call("GET", f"/runs/{first['id']}")) if run.failures else {}
        for test, problem in run.failures.items():
            kind, excused = problem.kind, final[test]
            if (
                kind == "break"
                and not run.pull
                and broken[int(run.commit[1:]) - 1].get(test) != problem
            ):
                kind = "regression"  # this commit broke trunk
            if kind == "regression":
                excused = excused or excused_in(first)[test]
            elif kind != "lookalike" and not ledger.has_evidence(run, test, problem):
                kind = "no evidence yet"
            total[kind] += 1
            ours[kind] += excused
            simple[kind] += test is not None and ledger.lately_elsewhere(ledger.failed[test], run)

    print(f"\n{len(runs)} runs\n| Failure | Count | faultline | Simple policy |")
    for kind, count in sorted(total.items()):
        print(f"| {kind} | {count} | {ours[kind] / count:.1%} | {simple[kind] / count:.1%} |")
    assert ours["regression"] == 0
    assert simple["regression"] > 100
    for kind in ("flake", "break", "outage"):
        assert ours[kind] >= 0.95 * total[kind] > 0

"""docs/verdicts.md gives the figures that `pytest-3 -s tests/e2e/test_simulation.py` prints."""

import http.client
import json
from collections import Counter, defaultdict
from urllib.parse import urlencode

import pytest
from harness import IS_SANITIZED
from simulation import STEP, simulate

LATELY = 14 * 86400 // STEP


class Truth:
    """What anyone who read all the logs could know."""

    def __init__(self, runs, broken):
        self.broken = broken
        self.failed = defaultdict(list)  # by test
        self.flaked = defaultdict(list)
        self.on_trunk = defaultdict(set)  # positions, by the problem's name
        self.passes = {(run.commit, test) for run in runs for test in run.passed}
        for run in runs:
            for test, problem in run.failures.items():
                self.failed[test].append(run)
                if (run.commit, test) in self.passes:
                    self.flaked[test].append(run)
                if not run.commit.pr:
                    self.on_trunk[problem.name].add(run.commit.position)

    @staticmethod
    def lately_elsewhere(others, run):
        return any(
            0 < run.step - other.step < LATELY
            and other.commit != run.commit
            and (not run.commit.pr or other.commit.pr != run.commit.pr)
            for other in others
        )

    def kind_of(self, run, test, problem):
        base = run.commit.position - (0 if run.commit.pr else 1)
        if problem.kind == "flake" and not self.lately_elsewhere(self.flaked[test], run):
            return "no evidence yet"
        if problem.kind == "break" and self.broken[base].get(test) != problem:
            return "regression"  # this commit broke trunk
        if problem.kind == "break" and min(self.on_trunk[problem.name], default=base + 1) > base:
            return "no evidence yet"
        return problem.kind

    def passed_next_commit_twice(self, run, problem):
        """The rule that faultline shows as a hint, and does not apply."""
        failing = self.on_trunk[problem.name]
        alone = [
            at for at in failing if at < run.commit.position and not {at - 1, at + 1} & failing
        ]
        return sum(run.step - at < LATELY for at in alone) > 1


def excused_in(answer):
    return {f["test"]: f["verdict"] not in ("new", "unknown") for f in answer["failures"]}


def has_regression(run):
    return any(problem.kind == "regression" for problem in run.failures.values())


def post_all(call, runs):
    """The first answer for each run, and how the checks of regressions went after each upload."""
    answers, known_bad, results = {}, set(), Counter()
    for run in runs:
        answers.setdefault(run.serial, call("POST", "/runs?" + urlencode(run.fields), run.log))
        if has_regression(run):
            known_bad.add(run.commit.pr)
        if run.commit.pr in known_bad:
            results[call("GET", f"/check?pr={run.commit.pr}")["result"]] += 1
    return answers, known_bad, results


@pytest.mark.skipif(IS_SANITIZED, reason="6,000 uploads take minutes under a sanitizer")
def test_no_distinct_regression_is_excused_and_nearly_all_else_is(server):
    client = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)

    def call(method, path, body=None):
        client.request(method, "/api/v1" + path, body)
        return json.load(client.getresponse())

    uploads, broken = simulate(steps=1000, seed=1)
    on_arrival, regressions, checks_of_regressions = post_all(call, uploads)
    runs = list({run.serial: run for run in uploads}.values())
    truth = Truth(runs, broken)
    total, ours, simple, next_commit = Counter(), Counter(), Counter(), Counter()
    for run in runs:
        first = on_arrival[run.serial]
        final = excused_in(call("GET", f"/runs/{first['id']}")) if run.failures else {}
        for test, problem in run.failures.items():
            kind = truth.kind_of(run, test, problem)
            excused = final[test] or (kind == "regression" and excused_in(first)[test])
            total[kind] += 1
            ours[kind] += excused
            simple[kind] += test is not None and truth.lately_elsewhere(truth.failed[test], run)
            next_commit[kind] += excused or truth.passed_next_commit_twice(run, problem)

    suspect = {r.commit.pr for r in runs if any(p.kind == "lookalike" for p in r.failures.values())}
    innocent = {run.commit.pr for run in runs} - regressions - suspect - {0}
    checks_of_innocent = Counter(call("GET", f"/check?pr={pr}")["result"] for pr in innocent)

    print(f"\n{len(uploads)} uploads\n| Failure | Count | faultline | Next commit | Simple |")
    for kind, count in sorted(total.items()):
        shares = " | ".join(f"{policy[kind] / count:.1%}" for policy in (ours, next_commit, simple))
        print(f"| {kind} | {count} | {shares} |")
    print(f"{len(regressions)} pull requests with a regression: {checks_of_regressions}")
    print(f"{len(innocent)} innocent ones: {checks_of_innocent}")
    assert ours["regression"] == 0 < next_commit["regression"]
    assert simple["regression"] > 100
    for kind in ("flake", "break", "outage"):
        assert ours[kind] >= 0.95 * total[kind] > 0
    assert checks_of_regressions["passed"] == 0 < checks_of_regressions["failed"]
    assert checks_of_innocent["passed"] >= 0.95 * len(innocent)

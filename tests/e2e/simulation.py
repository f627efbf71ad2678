"""A seeded project history. It knows why each failure happened, and nothing of faultline."""

import hashlib
import random
from dataclasses import dataclass, field

START = 1_740_000_000
STEP = 1800  # seconds between trunk commits
TESTS = [f"tests/test_shop.py::test_{a}{b}" for a in "abcde" for b in "klmnopqr"]
FLAKY = TESTS[::8]
OUTAGE = "curl: (6) Could not resolve host: mirror.example.org\n"


@dataclass(frozen=True)
class Problem:
    kind: str  # flake, break, outage, regression, or a lookalike: a regression with a flake's error
    name: str

    def message(self, dice):
        port = dice.randrange(1024, 65536)
        return (
            f"RuntimeError: the {self.name} ledger at 10.0.0.{port % 250}:{port} went out of step"
        )


def hash_of(commit):
    return hashlib.sha1(commit.encode(), usedforsecurity=False).hexdigest()


@dataclass(frozen=True)
class Commit:
    name: str
    position: int  # on trunk; a pull request's is that of its base
    pr: int = 0


@dataclass
class Run:
    step: int
    commit: Commit
    shard: int
    attempt: int
    serial: int  # grows with the time at which the run started
    failures: dict  # by test; None stands for the whole job
    log: str
    passed: list = field(default_factory=list)

    @property
    def fields(self):
        """Half the commits have GitLab's fields, in which a retry has a new link and no attempt."""
        commit = self.commit
        if commit.pr:
            base = hash_of(f"c{commit.position}")
            where = {"pr": commit.pr, "base": [base, base[:7], base[:12].upper()][commit.pr % 3]}
        else:
            where = {"branch": "main", "commit_time": START + commit.position * STEP}
        gitlab = {"url": f"https://gitlab.example.org/shop/-/jobs/{self.serial}"}
        return {
            **where,
            **(gitlab if commit.position % 2 else {"attempt": self.attempt}),
            "job": f"unit shard {self.shard + 1} of 2",
            "commit": hash_of(commit.name),
            "started_at": START + self.step * STEP + self.attempt,
            "outcome": "failed" if self.failures else "passed",
        }


def flake_of(test, kind="flake"):
    return Problem(kind, "shaky" + test[-2:])


class Project:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.broken = []  # for each trunk commit, the problems by test
        self.uploads = []  # (step of arrival, run)
        self.relands = {}  # by step, (test, break) for a change that is reverted at the next commit

    def new_name(self):
        return "".join(self.dice.choices("bcdfghjklmnpqrstvw", k=9))

    def write_log(self, tests, failures):
        """Half the logs name no passing test."""
        lines = ["========== test session starts =========="]
        if self.dice.random() < 0.5:
            lines += [f"{test} {'FAILED' if test in failures else 'PASSED'}" for test in tests]
        lines.append("======== short test summary info ========")
        lines += [f"FAILED {test} - {why.message(self.dice)}" for test, why in failures.items()]
        totals = f"{len(failures)} failed, {len(tests) - len(failures)} passed"
        return "\n".join([*lines, f"===== {totals} in 9.00s =====\n"])

    def run_shard(self, step, commit, shard, attempt, problems):
        # Tests move between shards every 50 commits.
        width = 1 + commit.position // 50 % 7
        tests = [t for i, t in enumerate(TESTS) if (i // width) % 2 == shard]
        run = Run(step, commit, shard, attempt, len(self.uploads), {}, OUTAGE)
        if self.dice.random() < (0.02 if attempt == 1 else 0.1):
            run.failures = {None: Problem("outage", "")}
        else:
            run.failures = {
                t: flake_of(t) for t in tests if t in FLAKY and self.dice.random() < 0.06
            }
            run.failures |= {t: problems[t] for t in tests if t in problems}
            run.log = self.write_log(tests, run.failures)
            run.passed = [t for t in tests if t not in run.failures]
        is_late = self.dice.random() < 0.15
        self.uploads.append((step + (self.dice.randint(1, 4) if is_late else 0), run))
        if self.dice.random() < 0.03:
            self.uploads.append((step + self.dice.randint(1, 8), run))
        return run

    def test_commit(self, step, commit, problems):
        for shard in (0, 1):
            for attempt in (1, 2, 3):
                run = self.run_shard(step, commit, shard, attempt, problems)
                if not run.failures or self.dice.random() < 0.5:
                    break

    def add_trunk_commit(self, step):
        before = self.broken[-1] if self.broken else {}
        reverted_at_once = self.relands.get(step - 1, (None, None))[0]
        problems = {
            t: why
            for t, why in before.items()
            if self.dice.random() > 0.12 and t != reverted_at_once
        }
        if step > 0 and self.dice.random() < 0.04:
            problems[self.dice.choice(TESTS)] = Problem("break", self.new_name())
        if step % 100 == 50:
            change = self.dice.choice(TESTS), Problem("break", self.new_name())
            self.relands |= {step: change, step + 5: change}
        if step in self.relands:
            problems.update([self.relands[step]])
        self.broken.append(problems)
        self.test_commit(step, Commit(f"c{step}", step), problems)
        if step > 20 and self.dice.random() < 0.02:
            old = step - self.dice.randint(5, 20)
            self.run_shard(step, Commit(f"c{old}", old), 0, 4, self.broken[old])

    def add_pull_request(self, step):
        base = max(0, step - self.dice.randint(0, 3))
        problems = dict(self.broken[base])
        if step > base and self.dice.random() < 0.3:  # an earlier push, which was harmless
            self.test_commit(step - 1, Commit(f"o{step}", base, step + 1), problems)
        if step % 100 == 62:  # the change that was reverted twice is proposed again
            test, problem = self.relands[step - 12]
            problems[test] = Problem("regression", problem.name)
        elif self.dice.random() < 0.2:
            hiding_places = self.dice.choice([TESTS, FLAKY, list(problems) or FLAKY])
            problems[self.dice.choice(hiding_places)] = Problem("regression", self.new_name())
        elif self.dice.random() < 0.03:
            test = self.dice.choice(FLAKY)
            problems[test] = flake_of(test, "lookalike")
        self.test_commit(step, Commit(f"p{step}", base, step + 1), problems)


def simulate(steps, seed):
    """Runs in their order of arrival, some twice, and what was broken at each trunk commit."""
    project = Project(seed)
    for step in range(steps):
        project.add_trunk_commit(step)
        project.add_pull_request(step)
    return [run for _, run in sorted(project.uploads, key=lambda u: u[0])], project.broken

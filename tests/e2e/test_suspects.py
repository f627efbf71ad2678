"""Suspects, with real git, pytest and shell, and with a stand-in GitHub."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from github_setup import comment_on, pull, settle
from harness import FAULTLINE, failing_log, faultline
from planted_bugs import git
from stand_in_github import sha

PRICES = """\
RATES = {"eur": 1}


def convert(amount, currency):
    return amount * RATES[currency]


def rounded(amount):
    return round(amount, 2)
"""
# If a shell were to read any part of this name, it would leave a file behind.
ODD_NAME = "x'; touch pwned; '$(touch pwned)`touch pwned`\""
TESTS = f"""\
import pytest
from shop.prices import convert


@pytest.mark.parametrize("note", [{ODD_NAME!r}])
def test_total(note):
    assert convert(2, "eur") == 2
"""
BUG = ("RATES[currency]", "RATES[currency.upper()]")
JOB_URL = "https://github.com/octo/shop/actions/runs/7"


class Checkout:
    def __init__(self):
        self.root = Path("a checkout").resolve()
        self.root.mkdir()
        git(self.root, "init", "--quiet", "--initial-branch=main")
        self.good = self.commit("Start", {"shop/prices.py": PRICES, "tests/test_cart.py": TESTS})

    def commit(self, subject, files):
        """A file's value is its text, or a pair of the text to replace and its replacement."""
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(exist_ok=True)
            path.write_text(text if isinstance(text, str) else path.read_text().replace(*text))
        git(self.root, "add", "--all")
        git(self.root, "commit", "--quiet", "--message", subject)
        return git(self.root, "rev-parse", "HEAD")

    def shell(self, command):
        return subprocess.run(
            ["sh", "-c", command], cwd=self.root, capture_output=True, text=True, timeout=120
        )

    def test(self):
        """Runs the suite, and returns the options that upload its log."""
        output = self.shell(f"{sys.executable} -B -m pytest -v").stdout
        Path("job.log").write_text(output)
        return ["--job", "unit", "--commit", git(self.root, "rev-parse", "HEAD"), "job.log"]

    def bisect(self, line):
        """The commit that the line finds."""
        done = self.shell(line)
        assert "is the first bad commit" in done.stdout, done.stdout + done.stderr
        return git(self.root, "rev-parse", "refs/bisect/bad")


@pytest.fixture
def checkout(monkeypatch):
    made = Checkout()
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p no:cacheprovider")
    monkeypatch.setenv("PYTHONPATH", str(made.root))
    return made


def ingest(*options):
    return json.loads(faultline("ingest", "--json", "--branch", "main", *options))


def saved(log):
    Path("job.log").write_bytes(log)
    return "job.log"


def suspects(cluster, *options):
    return json.loads(faultline("suspects", "--json", *options, cluster))


def break_by_log(checkout, log, passing, *options):
    """Stores a pass at the first commit and the log at the last. Returns the cause's cluster."""
    head = git(checkout.root, "rev-parse", "HEAD")
    ingest("--job", "unit", "--commit", checkout.good[:7], saved(passing))
    return ingest("--job", "unit", "--commit", head[:7], *options, saved(log))["cause"]["cluster"]


PASSING = b"t.py::test_0 PASSED\n==== 1 passed in 1.00s ====\n"


def test_the_culprit_is_named_and_bisect_finds_it_too(checkout):
    ingest(*checkout.test())
    checkout.commit("Round less", {"shop/prices.py": ("amount, 2", "amount, 3")})
    git(checkout.root, "switch", "--quiet", "--create", "topic")
    checkout.commit("Work", {"shop/prices.py": BUG})
    git(checkout.root, "switch", "--quiet", "main")
    git(checkout.root, "merge", "--quiet", "--no-ff", "--message", "Merge the codes", "topic")
    culprit = git(checkout.root, "rev-parse", "HEAD")
    bad = checkout.commit(
        "Move the lines down", {"shop/prices.py": ("RATES = ", "\n\nRATES = "), "é b.md": "x"}
    )
    for name, value in {"diff.noprefix": "true", "color.ui": "always"}.items():
        git(checkout.root, "config", name, value)
    run = ingest("--checkout", checkout.root, "--url", JOB_URL, *checkout.test())

    answer = suspects(run["cause"]["cluster"])
    (suspect,) = answer["suspects"]
    assert (suspect["commit"], suspect["subject"]) == (culprit, "Merge the codes")
    assert (
        suspect["evidence"][0] == "It changed line 7 of shop/prices.py, where the error was raised."
    )
    assert answer["compare_url"] == f"https://github.com/octo/shop/compare/{checkout.good}...{bad}"
    text = faultline("suspects", run["cause"]["cluster"])
    assert f"{culprit[:12]}  Merge the codes (Tester)" in text

    assert "The cause may be any of the 3 commits." in text

    assert "touch pwned" in answer["bisect"]
    assert checkout.bisect(text.splitlines()[-1]) == culprit
    assert not list(Path().rglob("pwned"))


def test_bisect_builds_and_survives_a_crash_and_a_commit_that_does_not_build(checkout):
    checkout.commit("Add a program", {"suite.in": "#!/bin/sh\nexit 0\n"})
    checkout.good = git(checkout.root, "rev-parse", "HEAD")
    checkout.commit("Break the build", {"broken": "x"})
    (checkout.root / "broken").unlink()
    checkout.commit("Mend the build", {})
    culprit = checkout.commit("Crash", {"suite.in": ("exit 0", "kill -SEGV $$")})
    checkout.commit("Go on", {"notes": "x"})
    start = b"[==========] Running 1 test from 1 test suite.\n[ RUN      ] Cart.Adds\n"
    end = b"[==========] 1 test from 1 test suite ran. (0 ms total)\n"
    failing = start + b"cart.cpp:3: Failure\nFailed\n[  FAILED  ] Cart.Adds (0 ms)\n" + end
    cluster = break_by_log(checkout, failing, start + b"[       OK ] Cart.Adds (0 ms)\n" + end)

    assert "--build and --binary" in suspects(cluster)["why_no_bisect"]
    build = ["--build", "test ! -e broken && install suite.in '../the suite'"]
    line = suspects(cluster, *build, "--binary", "../the suite")["bisect"]
    assert checkout.bisect(line) == culprit
    checkout.shell("git bisect reset")
    missing = checkout.shell(suspects(cluster, *build, "--binary", "./none")["bisect"])
    assert missing.returncode != 0 and "is the first bad commit" not in missing.stdout


@pytest.mark.parametrize("status_everywhere", [0, 1])
def test_bisect_names_no_commit_if_the_ends_do_not_differ_on_this_machine(
    checkout, status_everywhere
):
    for name in "abc":
        checkout.commit("Write a note", {name: "x"})
    cluster = break_by_log(checkout, b"a.c:3:1: error: expected ';' before '}' token\n", PASSING)
    done = checkout.shell(suspects(cluster, "--build", f"exit {status_everywhere}")["bisect"])
    assert done.returncode != 0 and "is the first bad commit" not in done.stdout
    assert ("both good and bad" if status_everywhere else "does not fail here") in done.stdout


def test_the_only_commit_is_named_unless_the_failure_is_an_outage(checkout):
    head = checkout.commit("Write a note", {"a.md": "x"})
    outage = (
        b"fatal: unable to access 'https://example.com/a/': Could not resolve host: example.com\n"
    )
    answer = suspects(break_by_log(checkout, outage, PASSING, "--checkout", checkout.root))
    assert answer["suspects"] == [] and "outage" in answer["why_none"]
    answer = suspects(break_by_log(checkout, failing_log("KeyError: 'rate'"), PASSING))
    assert [suspect["commit"] for suspect in answer["suspects"]] == [head]


def test_weak_evidence_names_nobody_and_missing_diffs_are_read_on_request(checkout):
    checkout.commit("One", {"a.md": "x"})
    checkout.commit("Two", {"b.md": "x"})
    cluster = break_by_log(checkout, failing_log("KeyError: 'rate'"), PASSING)
    assert "--checkout" in suspects(cluster)["why_none"]
    assert "not a git repository" in faultline("suspects", "--checkout", "/", cluster, status=2)
    answer = suspects(cluster, "--checkout", checkout.root)
    assert (answer["suspects"], answer["commit_count"]) == ([], 2)
    assert answer["why_none"] == "None of the 2 commits stands out by what it changed."

    faultline("delete", "2")
    assert b"b.md" not in Path("faultline.db").read_bytes()


def test_a_shallow_clone_costs_a_warning_and_not_the_upload(checkout):
    head = checkout.commit("One", {"a.md": "x"})
    ingest("--job", "unit", "--commit", checkout.good, saved(PASSING))
    git(".", "clone", "--quiet", "--depth=1", checkout.root.as_uri(), "shallow")
    fields = ["--job", "unit", "--branch", "main", "--commit", head]
    done = subprocess.run(
        [FAULTLINE, "ingest", *fields, "--checkout", "shallow", saved(failing_log("Oops"))],
        capture_output=True,
    )
    assert done.returncode == 0 and b"stored as run 2" in done.stdout
    assert b"was not stored: git says: fatal:" in done.stderr


def test_a_pull_request_is_shown_its_file_and_is_blocked_with_or_without_one(checkout):
    ingest(*checkout.test())
    checkout.commit("Break it", {"shop/prices.py": BUG, "other/prices.py": "x = 1\n"})
    change = ["--pr", "1", "--base", checkout.good, "--checkout", checkout.root]
    assert "on its stack: shop/prices.py\n" in faultline(
        "check", *change, *checkout.test(), status=1
    )
    assert "on its stack: `shop/prices.py`." in faultline("check", "--pr=1", "--markdown", status=1)

    git(checkout.root, "switch", "--quiet", "--detach", checkout.good)
    head = checkout.commit("Touch a namesake", {"other/prices.py": "x = 1\n"})
    change[1] = "2"
    text = faultline("check", *change, "--job", "unit", "--commit", head, "job.log", status=1)
    assert "new: KeyError" in text and "on its stack" not in text


def test_bad_diffs_are_refused_and_a_pull_request_token_cannot_touch_trunk(server):
    good, bad, change = sha("good"), sha("bad"), sha("change")
    server.post(PASSING, f"job=unit&branch=main&commit={bad}")
    server.post(PASSING, f"job=unit&pr=1&commit={change}")

    def post(query, body, token=None):
        text = body if isinstance(body, str) else json.dumps({"commits": [body]})
        response = server.request("POST", f"/api/v1/diffs?{query}", text, token)
        return response.status, json.loads(response.body).get("detail", "")

    diff = {"commit": bad, "parent": good}
    for body, cause in [
        ("{", "not JSON"),
        ("[]", "'commits'"),
        (json.dumps({"commits": [diff] * 201}), "1 to 200"),
        (diff | {"parent": "$(id)"}, "'parent'"),
        (diff | {"files": [{"path": 1}]}, "'path'"),
        (diff | {"files": [{"path": "a", "edits": [{"line": -1}]}]}, "'line'"),
    ]:
        status, detail = post(f"head={bad}", body)
        assert status == 400 and cause in detail
    assert post(f"head={good}", diff)[0] == 404

    options = ["--server", server.url, "--scope", "ingest", "--pull-requests-only"]
    token = faultline("token", "create", *options).strip()
    assert post(f"head={change}", diff, token)[0] == 403
    assert post(f"head={bad}&pr=true", diff, token)[0] == 403
    assert post(f"head={change}&pr=true", diff, token)[0] == 400
    assert post(f"head={change}&pr=true", diff | {"commit": change}, token)[0] == 201


TRACEBACK = b"""\
=================================== FAILURES ===================================
____________________________________ test_0 ____________________________________
t.py:3: in test_0
    convert(2, "eur")
shop/prices.py:5: in convert
    return amount * RATES[currency.upper()]
E   KeyError: 'EUR'
=========================== short test summary info ============================
""" + failing_log("KeyError: 'EUR'")
PATCH = "@@ -5 +5 @@ def convert(amount, currency):\n-    return 1\n+    return 2"


@pytest.mark.parametrize("may_read_contents", [True, False])
def test_the_webhook_fetches_diffs_if_it_may(github, server, may_read_contents):
    if not may_read_contents:
        github.forbidden.add("GET contents")
    # The stand-in's pages have two items, so the file that matters is on the second.
    github.add_commit("bug", "good", {"a.md": "", "b.md": "", "shop/prices.py": PATCH})
    github.add_commit("bad", "bug", {"README.md": ""})
    github.add_commit("pr7", "moved on", {"shop/prices.py": PATCH})
    settle(server, github.add_job(github.add_run("good", age=90), "unit", "success", PASSING))
    settle(server, github.add_job(pull(github, 7), "unit", "failure", TRACEBACK))
    assert ("on its stack: `shop/prices.py`" in comment_on(github, 7)) == may_read_contents

    settle(server, github.add_job(github.add_run("bad"), "unit", "failure", TRACEBACK))
    (cluster,) = server.get("/clusters")["items"]
    answer = server.get(f"/clusters/{cluster['id']}/suspects")
    named = [(suspect["commit"], suspect["subject"]) for suspect in answer["suspects"]]
    assert named == [(sha("bug"), "Make bug")] * may_read_contents
    assert answer["compare_url"] == f"{github.url}/octo/shop/compare/{sha('good')}...{sha('bad')}"
    assert not server.get("/deliveries?state=failed")["items"]

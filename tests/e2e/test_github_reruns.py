"""Running a pull request's failed jobs again."""

from pathlib import Path

import pytest
from github_setup import BROKEN, CANCELLED, MERGED, PASSED, Json, comment_on, pull, settle
from harness import Server, failing_log
from stand_in_github import FORBIDDEN, LOST_RUNNER, TIMED_OUT, GitHub, minutes_ago

FLAKE = "OSError: the port is busy"
FLAKED = MERGED + failing_log(FLAKE) + b"t.py::test_1 PASSED\n"
OUTAGE = MERGED + b"curl: (6) Could not resolve host: example.org\n"
CRASHED = b"    Start 1: a\n1/2 Test #1: a ......***Exception: SegFault  0.01 sec\n    Start 2: b\n"
INTERRUPTED = b"cc -c a.c\nmake: *** [Makefile:7: a.o] Interrupt\n"
SAYS_SO = "faultline re-ran the failed jobs of the workflow `CI` once"


@pytest.fixture
def history(github: GitHub, server: Server) -> None:
    """On trunk, `unit` has a known flake and `broken` fails."""
    trunk = github.add_run("base", age=90)
    settle(
        server,
        github.add_job(trunk, "unit", "failure", FLAKED),
        github.add_job(trunk, "broken", "failure", MERGED + failing_log(BROKEN)),
        github.add_job(trunk, "unit", "success", PASSED, attempt=2),
    )


def flaked(github: GitHub, pr: int) -> Json:
    run = pull(github, pr)
    github.add_job(run, "unit", "failure", FLAKED)
    return run


def end_all(github: GitHub, server: Server) -> None:
    settle(server, *[job for job in list(github.jobs.values()) if job["conclusion"]])


@pytest.mark.usefixtures("history")
def test_it_is_off_until_asked_for_and_then_done_once(github: GitHub, server: Server) -> None:
    run = flaked(github, 7)
    end_all(github, server)
    assert "flaky" in comment_on(github, 7) and not github.reruns

    server.restart("--github-reruns")
    settle(server, github.add_job(run, "lint", "success", PASSED))
    assert github.reruns == [run["id"]]
    assert SAYS_SO in comment_on(github, 7) and "still running" in comment_on(github, 7)

    server.restart("--github-reruns")
    settle(server, github.add_job(run, "unit", "failure", FLAKED, attempt=2))
    assert github.reruns == [run["id"]]
    assert SAYS_SO in comment_on(github, 7) and "still running" not in comment_on(github, 7)


@pytest.mark.usefixtures("history")
def test_only_outages_and_known_flakes_are_run_again(github: GitHub, server: Server) -> None:
    Path("rules.toml").write_text("[verdicts]\nexcuse_outages = false\n")
    server.restart("--github-reruns", "--github-rerun-limit", "2", "--config", "rules.toml")
    add = github.add_job
    deserving = [
        add(flaked(github, 1), "fetch", "failure", OUTAGE),
        add(pull(github, 2), "unit", "failure", reason=LOST_RUNNER),
        add(flaked(github, 3), "rest of the matrix", "cancelled", INTERRUPTED + CANCELLED),
    ]
    add(pull(github, 10), "unit", "failure", MERGED + failing_log(FLAKE, "ValueError: new"))
    add(pull(github, 11), "unit", "failure", MERGED + failing_log("ValueError: in a flaky test"))
    add(flaked(github, 12), "broken", "failure", MERGED + failing_log(BROKEN))
    add(flaked(github, 13), "no log", "failure")
    add(flaked(github, 14), "hung", "cancelled", b"testing\n" + CANCELLED, reason=TIMED_OUT)
    add(flaked(github, 15), "stopped later", "cancelled")["completed_at"] = minutes_ago(30)
    add(flaked(github, 16), "running", None)
    flaked(github, 17)
    add(pull(github, 17, workflow="Lint"), "lint", "failure", failing_log("ValueError: elsewhere"))
    many = pull(github, 18)
    for name in "abc":
        add(many, name, "failure", OUTAGE)
    flaked(github, 19)
    pull(github, 19, "moved on")
    add(github.add_run("on trunk"), "unit", "failure", FLAKED)
    add(pull(github, 20), "unit", "failure", FLAKED + b"error: linker `cc` not found\n")
    flaked(github, 21)
    unread = add(pull(github, 21, workflow="Lint"), "lint", "failure", failing_log(BROKEN))
    github.once(f"{unread['id']}/logs", FORBIDDEN)
    flaked(github, 22)
    github.pulls[22]["state"] = "closed"
    flaked(github, 23)
    add(pull(github, 23, age=50), "unit", None)
    add(flaked(github, 24), "build", "cancelled", b"a.c:1:1: error: 'x' undeclared\n" + CANCELLED)
    add(flaked(github, 25), "ctest", "cancelled", CRASHED + CANCELLED)
    end_all(github, server)

    assert sorted(github.reruns) == [job["run_id"] for job in deserving]
    assert [pr for pr in github.pulls if SAYS_SO in comment_on(github, pr)] == [1, 2, 3]


@pytest.mark.usefixtures("history")
def test_a_refusal_is_reported_and_not_repeated(github: GitHub, server: Server) -> None:
    github.forbidden.add("POST /actions/runs/N/rerun-failed-jobs")
    server.restart("--github-reruns")
    flaked(github, 7)
    end_all(github, server)
    assert "GitHub refused to run the workflow `CI` again" in comment_on(github, 7)
    assert sum("rerun" in request.path for request in github.requests) == 1

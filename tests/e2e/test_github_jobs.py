"""Jobs that GitHub stops, loses, copies and renames, and what they cost in requests."""

import json
import subprocess
import time
from pathlib import Path

import pytest
from github_setup import (
    BROKEN,
    CANCELLED,
    MERGED,
    PASSED,
    check,
    comment_on,
    filed,
    finish,
    pull,
    settle,
)
from harness import FAULTLINE, Server, eventually, failing_log, faultline
from stand_in_github import LOST_RUNNER, TIMED_OUT, GitHub, minutes_ago, sha

STEP = b"##[group]Run pytest -v\npytest -v\nshell: bash\n##[endgroup]\n"
STARTED = STEP + b"===== test session starts =====\ncollected 2 items\n\nt.py::test_0 PASSED\n"
HUNG = (
    STARTED + b"t.py::test_1 \n" + CANCELLED + b"Post job cleanup.\nCleaning up orphan processes\n"
)


def gate_of(server: Server, pr: int) -> tuple[str, str]:
    """The result, and the text of the whole answer."""
    answer = server.get(f"/check?pr={pr}")
    return answer["result"], json.dumps(answer)


def test_a_timeout_names_the_hung_test_and_blocks_even_if_trunk_has_it(
    github: GitHub, server: Server
) -> None:
    trunk = github.add_job(github.add_run("base"), "unit", "cancelled", HUNG, reason=TIMED_OUT)
    hung = github.add_job(pull(github, 7), "unit", "cancelled", MERGED + HUNG, reason=TIMED_OUT)
    settle(server, trunk, hung)

    (run,) = server.get("/runs?pr=7")["items"]
    assert (run["outcome"], run["labels"]) == ("failed", ["cancelled", "timed-out"])
    assert (run["cause"]["test"], run["cause"]["kind"]) == ("t.py::test_1", "timeout")
    assert "ran out of time" in check(server, 7, status=1)
    assert "Not all tests ran" in comment_on(github, 7)
    assert "t.py::test_1" in faultline("triage", hung["html_url"])

    # Without the permission to read why, it is a cancelled job, which is no pass either.
    github.forbidden.add("GET /check-runs/N/annotations")
    settle(server, github.add_job(pull(github, 8), "unit", "cancelled", HUNG, reason=TIMED_OUT))
    assert gate_of(server, 8)[0] == "unknown"


@pytest.mark.parametrize("excuse_outages", ["true", "false"])
def test_a_failed_job_with_no_log_is_stored_and_blocks_until_it_is_run_again(
    github: GitHub, server: Server, excuse_outages: str
) -> None:
    Path("rules.toml").write_text(f"[verdicts]\nexcuse_outages = {excuse_outages}\n")
    server.restart("--config", "rules.toml")
    trunk, run = github.add_run("base"), pull(github, 7)
    lost = github.add_job(run, "unit", "failure", reason=LOST_RUNNER)
    lost["completed_at"] = minutes_ago(0)
    settle(
        server,
        github.add_job(trunk, "unit", "failure", reason=LOST_RUNNER),
        github.add_job(trunk, "lint", "failure"),
        lost,
        github.add_job(pull(github, 8), "lint", "failure"),
        github.add_job(pull(github, 9), "docs", "failure", MERGED + STEP, reason=LOST_RUNNER),
    )
    assert len(server.get("/runs?label=no-log")["items"]) == 4
    assert server.get("/runs?pr=7")["items"][0]["cause"]["kind"] == "infrastructure"
    for pr in (7, 8):
        assert "has no log" in check(server, pr, status=1)
        assert "has no log" in comment_on(github, pr)
        assert "still running" not in comment_on(github, pr)
    # With a log, a lost runner is an outage like any other.
    assert "infrastructure" in check(server, 9, status=0 if excuse_outages == "true" else 1)

    settle(server, github.add_job(run, "unit", "success", MERGED + PASSED, attempt=2))
    check(server, 7, status=0)
    assert "faultline: No failures\n" in comment_on(github, 7)


def test_a_cancelled_job_is_no_pass_and_no_failure(github: GitHub, server: Server) -> None:
    run = pull(github, 7)
    settle(
        server,
        github.add_job(run, "lint", "success", PASSED),
        github.add_job(run, "unit", "cancelled", STARTED + CANCELLED),
        github.add_job(run, "test (${{ matrix.os }})", "cancelled"),
        github.add_job(run, "docs", "cancelled"),
    )
    result, answer = gate_of(server, 7)
    assert result == "unknown" and "(CI / unit) was cancelled before it had finished" in answer
    assert not github.comments and not server.get("/clusters")["items"]
    command = [FAULTLINE, "check", "--server", server.url, "--pr", "7"]
    assert subprocess.run(command, capture_output=True).returncode == 2

    # A matrix has its full names only once it runs.
    names = ["unit", "test (linux)", "docs (html)"]
    for name in names:
        assert gate_of(server, 7)[0] == "unknown"
        settle(server, github.add_job(run, name, "success", PASSED, attempt=2))
    assert gate_of(server, 7)[0] == "passed"
    later = pull(github, 7, "later", age=5)
    settle(server, *[github.add_job(later, name, "success", PASSED) for name in [*names, "lint"]])
    assert server.get("/check?pr=7")["commit"] == sha("later")
    assert gate_of(server, 7)[0] == "passed"


def test_history_is_kept_under_the_workflows_name_and_not_the_runs(
    github: GitHub, server: Server
) -> None:
    server.post(
        failing_log(BROKEN),
        f"project=octo/shop&job=CI+/+unit&platform=linux&branch=main&commit={sha('base')}",
    )
    job = github.add_job(pull(github, 7), "unit", "failure", MERGED + failing_log(BROKEN))
    assert job["workflow_name"] != "CI"
    settle(server, job)
    assert "broken-trunk" in check(server, 7, status=0)


def test_a_copy_of_a_failed_job_is_not_another_try(github: GitHub, server: Server) -> None:
    run = pull(github, 7)
    failed = github.add_job(run, "unit", "failure", failing_log(BROKEN))
    copies = [github.copy_job(failed, attempt) for attempt in (2, 3)]
    settle(server, *reversed(copies))  # the original's event is lost
    once = [("fix-7", 7, "CI / unit", 1, "failed")]
    assert filed(server.get("/runs")) == once
    importing = ["github", "import", "octo/shop", "--since", minutes_ago(600)]
    assert "Stored 1 job " in faultline(*importing)

    settle(server, github.add_job(run, "unit", "failure", failing_log(BROKEN), attempt=4))
    assert filed(server.get("/runs")) == [*once, ("fix-7", 7, "CI / unit", 4, "failed")]


def test_a_namesake_that_did_other_work_is_no_retry(github: GitHub, server: Server) -> None:
    add = github.add_job
    # The errors differ, since a real retry makes its error a known flake.
    errors = {1: BROKEN, 2: "OSError: busy", 3: "TypeError: no int", 4: "assert 80 == 90"}
    failed = [add(pull(github, pr), "unit", "failure", failing_log(errors[pr])) for pr in errors]
    other_file = pull(github, 1, age=50)
    github.workflows.append("CI")
    other_file["workflow_id"] = len(github.workflows)
    on_the_base = pull(github, 2, age=50) | {"event": "pull_request_target"}
    github.runs[on_the_base["id"]] = on_the_base
    settle(
        server,
        *failed,
        add(other_file, "unit", "success", PASSED),
        add(on_the_base, "unit", "success", PASSED),
        add(pull(github, 3, age=50), "unit", "success", b"No label asks for the tests.\n"),
        add(pull(github, 4, age=50), "unit", "success", PASSED),
    )
    results = [gate_of(server, pr)[0] for pr in (1, 2, 3, 4)]
    assert results == ["failed", "failed", "failed", "passed"]

    # A later attempt at the same run may be silent about its tests.
    for job in failed[:3]:
        settle(server, add(github.runs[job["run_id"]], "unit", "success", b"done\n", attempt=2))
    assert [gate_of(server, pr)[0] for pr in (1, 2, 3)] == ["passed"] * 3


def test_a_list_of_jobs_that_is_too_slow_is_read_in_smaller_pages(
    github: GitHub, server: Server
) -> None:
    github.page_size, github.most_jobs_per_page = 100, 30
    run = pull(github, 7)
    skipped = [github.add_job(run, f"part {number}", "skipped") for number in range(40)]
    github.add_job(run, "unit", "failure", failing_log(BROKEN))  # whose event is lost
    settle(server, skipped[0])
    assert BROKEN in comment_on(github, 7)


@pytest.mark.parametrize("jobs_per_workflow", [1, 3])
def test_a_passing_job_takes_at_most_four_requests(
    github: GitHub, server: Server, jobs_per_workflow: int
) -> None:
    """At worst: nothing is remembered, no two jobs share a report, and a comment needs edits."""
    github.page_size = 100
    github.comments.append(
        {"id": 0, "pr": 7, "user": {"login": github.login}, "body": "<!-- faultline -->\nfailed"}
    )
    runs = [pull(github, 7, owner="ada", workflow=f"W{number}") for number in range(10)]
    jobs = [
        github.add_job(run, f"job {letter}", None, PASSED)
        for run in runs
        for letter in "abc"[:jobs_per_workflow]
    ]
    for job in jobs:
        assert "No failures\n" not in comment_on(github, 7)
        job["conclusion"] = "success"
        settle(server, job)
    assert "No failures\n" in comment_on(github, 7)
    assert len(server.get("/runs?limit=100")["items"]) == len(jobs)
    print(f"{len(github.requests)} requests for {len(jobs)} jobs")
    assert len(github.requests) <= 4 * len(jobs)


def test_the_last_requests_of_an_hour_go_to_logs(github: GitHub, server: Server) -> None:
    github.remaining = 400
    run = pull(github, 7)
    settle(server, *[github.add_job(run, name, "failure", failing_log(BROKEN)) for name in "ab"])
    assert len(server.get("/runs")["items"]) == 2 and not github.comments
    (waiting,) = server.get("/deliveries?state=pending")["items"]
    assert "rate limit" in waiting["note"] and waiting["attempts"] == 0


def test_a_report_that_waited_is_made_when_the_hour_ends(github: GitHub, server: Server) -> None:
    github.remaining, github.reset = 400, int(time.time()) + 2
    finish(server, github.add_job(pull(github, 7), "unit", "failure", failing_log(BROKEN)))
    assert BROKEN in eventually(lambda: comment_on(github, 7))

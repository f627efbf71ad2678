"""The real server and commands against a stand-in GitHub."""

import dataclasses
import json
import threading
import time

from github_setup import BROKEN, CANCELLED, PASSED, filed, finish, settle
from harness import failing_log, faultline
from stand_in import Reply, StandIn
from stand_in_github import FORBIDDEN, LOST_RUNNER, deliver, minutes_ago, sha


def test_without_a_secret_there_is_no_route(server):
    assert deliver(server, "ping", {}) == 404


def test_only_a_signed_event_is_taken(github, server):
    faultline("token", "create", "--server", server.url, "--scope", "admin")

    def ping(**headers):
        return server.request(
            "POST",
            "/webhooks/github",
            b"Hello, World!",
            headers={"X-GitHub-Event": "ping", **headers},
        ).status

    published = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    assert ping(**{"X-Hub-Signature-256": published}) == 200
    assert ping(**{"X-Hub-Signature-256": published[:-1] + "8"}) == ping() == 401
    job = {
        "action": "completed",
        "workflow_job": github.add_job(github.add_run("c"), "unit", "skipped"),
    }
    assert deliver(server, "workflow_job", job, as_form=True) == 202
    assert deliver(server, "workflow_job", job | {"action": "queued"}) == 200
    assert deliver(server, "workflow_job", job | {"repository": {"full_name": "octo/.."}}) == 400
    assert deliver(server, "workflow_job", {"action": "completed"}) == 400


def test_through_every_mishap_to_one_right_comment(github, server):
    trunk = github.add_job(
        github.add_run("base", age=90),
        "unit",
        "failure",
        failing_log(BROKEN) + b"t.py::test_1 PASSED\n",
    )
    merged = f"HEAD is now at 1a2b3c4 Merge {sha('x')} into {sha('base')}\n".encode()
    older = github.add_job(
        github.add_run("old", "main", "pull_request", 7, "ada"),
        "unit",
        "failure",
        merged + failing_log("OSError: stale"),
    )
    run = github.add_run("new", "main", "pull_request", 7, "ada", age=30)
    hostile = "ValueError: ``` @octo </details>"
    unit = github.add_job(run, "unit", "failure", merged + failing_log(BROKEN, hostile))
    lint = github.add_job(run, "lint", "success", PASSED)  # whose event is lost
    refused = github.add_job(run, "docs", "success", PASSED)
    slow = github.add_job(
        github.add_run("new", "main", "pull_request", 7, "ada", workflow="Slow"), "slow", None
    )
    github.comments += [
        {"id": number, "pr": 7, "user": {"login": "ada"}, "body": "<!-- faultline -->\nmine"}
        for number in range(3)
    ]

    github.once(
        "GET .*/runs/100$",
        Reply(403, {}, {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 1}),
    )
    github.once("GET .*/runs/100$", Reply(429, {}, {"retry-after": 1}))
    github.once("GET .*/runs/101$", Reply(502))
    unit["completed_at"] = minutes_ago(0)
    github.once(f"{unit['id']}/logs", Reply(404))
    github.once(f"{refused['id']}/logs", FORBIDDEN)
    github.storage.once(str(trunk["id"]), lambda reply: dataclasses.replace(reply, is_cut=True))
    killed = threading.Event()

    def kill_before_it_hears(reply):
        server.kill()
        killed.set()
        return reply

    github.once("POST .*/comments", kill_before_it_hears)
    finish(server, trunk, unit, refused, unit)
    assert killed.wait(120)
    server.start()
    finish(server, older, trunk, unit)
    settle(server)

    runs = server.get("/runs?project=octo/shop")
    assert filed(runs) == [
        ("ada:main", 7, "CI / lint", 1, "passed"),
        ("ada:main", 7, "CI / unit", 1, "failed"),
        ("ada:main", 7, "CI / unit", 1, "failed"),
        ("main", None, "CI / unit", 1, "failed"),
    ]
    (stored,) = (run for run in runs["items"] if run["url"] == unit["html_url"])
    assert (stored["commit"], stored["base"], stored["platform"]) == (
        sha("new"),
        sha("base"),
        "linux",
    )
    assert lint["html_url"] in str(runs)

    *others, comment = (comment["body"] for comment in github.comments)
    assert others == ["<!-- faultline -->\nmine"] * 3
    shown, folded = comment.split("<details>")
    assert "1 new failure, 1 unrelated" in shown and "stale" not in comment
    assert "Some jobs are still running. The log of 1 job could not be read." in shown
    assert f"```` {hostile} ````" in shown and BROKEN in folded
    assert f"(<https://ci.example.com/faultline/#/runs/{stored['id']}/log?line=3>)" in shown

    assert "403" in faultline("delivery", "list", "--server", server.url)
    (failed,) = server.get("/deliveries?state=failed")["items"]
    faultline("delivery", "retry", "--server", server.url, str(failed["id"]))
    slow["conclusion"] = github.runs[slow["run_id"]]["conclusion"] = "skipped"
    finish(server, slow, github.add_job(run, "unit", "success", merged + PASSED, attempt=2))
    settle(server)
    assert len(github.comments) == 4
    assert github.comments[3]["body"].endswith(f"No failures\n\nAt `{sha('new')[:10]}`.\n\n")


def test_queues_cancellations_and_other_events_are_never_trunk(github, server):
    queue = f"gh-readonly-queue/main/pr-7-{sha('base')}"
    cancelled = github.add_run("c")
    finish(
        server,
        github.add_job(github.add_run("a", queue, "merge_group"), "unit", "success", PASSED),
        github.add_job(github.add_run("b", "main", "workflow_run"), "unit", "success", PASSED),
        github.add_job(github.add_run("d", "fix", "pull_request", 8), "unit", "success", PASSED),
        github.add_job(cancelled, "never started", "cancelled"),
        github.add_job(cancelled, "stopped", "cancelled", b"compiling\n" + CANCELLED),
        github.add_job(cancelled, "had failed", "cancelled", failing_log(BROKEN) + CANCELLED),
    )
    settle(server)
    assert filed(server.get("/runs")) == [
        ("fix", 8, "CI / unit", 1, "passed"),
        (queue, None, "CI / unit", 1, "passed"),
        ("main", None, "CI / had failed", 1, "failed"),
        ("main", None, "CI / never started", 1, "unknown"),
        ("main", None, "CI / stopped", 1, "unknown"),
        ("workflow_run:main", None, "CI / unit", 1, "passed"),
    ]
    assert server.get(f"/runs?commit={sha('a')}")["items"][0]["base"] == sha("base")
    assert not server.get("/deliveries?state=failed")["items"] and not github.comments


def test_disabled_issues_keep_the_quarantine_in_step(github, server):
    def quarantined_after(number, author, state="open", body=""):
        github.issues[number] = {
            "number": number,
            "title": f"DISABLED test_{number} (__main__.TestY)",
            "body": body,
            "state": state,
            "user": {"login": author},
            "html_url": f"{github.url}/octo/shop/issues/{number}",
        }
        # An event that is out of date does no harm, since the issue itself is read.
        assert (
            deliver(
                server,
                "issues",
                {"action": "opened", "issue": github.issues[number] | {"state": "open"}},
            )
            == 202
        )
        settle(server)
        return [(item["test"], item["platforms"]) for item in server.get("/quarantines")["items"]]

    assert quarantined_after(1, "passer-by") == []
    assert quarantined_after(2, "maintainer") == [("TestY.test_2", [])]
    assert quarantined_after(2, "maintainer", body="Platforms: ROCm\r\n") == [
        ("TestY.test_2", ["rocm"])
    ]
    assert quarantined_after(2, "maintainer", state="closed") == []


def test_a_named_bot_disables_a_test_on_the_runners_that_its_issue_names(github, server):
    server.restart("--github-issue-authors", "other[bot], Flaky-Bot[bot]")
    for number, author in enumerate(["flaky-bot", "stranger[bot]", "flaky-bot[bot]"], 1):
        github.issues[number] = {
            "number": number,
            "title": f"DISABLED test_{number} (__main__.TestY)",
            "body": "Platforms: rocm",
            "state": "open",
            "user": {"login": author},
            "html_url": f"{github.url}/octo/shop/issues/{number}",
        }
        deliver(server, "issues", {"action": "opened", "issue": github.issues[number]})
    run = github.add_run("c")
    for name, runner in (("amd", "linux.rocm.gpu.2"), ("plain", "linux.2xlarge")):
        job = github.add_job(run, name, "failure", failing_log(BROKEN, tests=["TestY::test_3"]))
        job["labels"] = [runner]
        finish(server, job)
    settle(server)
    assert [item["test"] for item in server.get("/quarantines")["items"]] == ["TestY.test_3"]
    assert [
        run["job"]
        for run in server.get("/runs")["items"]
        if server.get(f"/runs/{run['id']}")["cause"]["verdict"] == "quarantined"
    ] == ["CI / amd"]


def test_import_pages_splits_waits_and_resumes(github):
    github.most_listed = 3
    github.add_job(github.add_run("too old", age=9000), "unit", "success", PASSED)
    for age in range(500, 0, -100):
        run = github.add_run(f"c{age}", age=age)
        lint = github.add_job(run, "lint", "success", PASSED)
        last = github.add_job(run, "unit", "failure", failing_log(BROKEN))
    github.copy_job(lint, attempt=2)
    github.add_job(run, "unit", "success", PASSED, attempt=2)
    github.add_job(run, "lost", "failure", reason=LOST_RUNNER)
    expired = github.add_job(run, "docs", "success", PASSED)
    github.once(f"{expired['id']}/logs", Reply(410, {"message": "Gone"}))
    command = ["github", "import", "octo/shop", "--since", minutes_ago(600)]

    github.once("GET .*/runs$", Reply(429, {}, {"retry-after": 1}))
    github.once("GET .*/jobs$", Reply(503))
    github.once(f"{last['id']}/logs", Reply(401, {"message": "Bad credentials"}))
    assert "FAULTLINE_GITHUB_TOKEN" in faultline(*command, status=2)
    assert "Stored 4 jobs in octo/shop, 2 with no log; 9 stored before" in faultline(*command)
    assert "Stored 0 jobs in octo/shop, 0 with no log; 13 stored before" in faultline(*command)
    assert len(github.storage.requests) == 12
    assert json.loads(faultline("history", "--json", "test_0"))["items"][0]["attempt"] == 2


def test_a_next_page_elsewhere_is_not_followed(github):
    github.once("GET .*/runs$", lambda reply: reply)
    github.once(
        "GET .*/runs$", Reply(body={}, headers={"Link": f'<{github.storage.url}/runs>; rel="next"'})
    )
    assert "next page" in faultline(
        "github", "import", "octo/shop", "--since", "2026-01-01", status=2
    )


def test_triage_takes_the_link_to_a_run_or_job(github):
    run = github.add_run("c")
    lint = github.add_job(run, "lint", "success", PASSED)
    github.add_job(run, "unit", "failure", failing_log(BROKEN))
    assert "unit: failed" in faultline("triage", f"{github.url}/octo/shop/actions/runs/100?pr=7")
    assert "lint: passed" in faultline("triage", lint["html_url"] + "#step:3:1")
    assert "not the link to a run" in faultline("triage", f"{github.url}/octo/shop", status=2)


def test_chat_hears_once_of_what_is_new_or_back_on_trunk(server, monkeypatch):
    chat = StandIn()
    try:
        monkeypatch.setenv("FAULTLINE_NOTIFY_URL", chat.url + "/hook")
        server.restart()
        chat.once("POST", Reply(500))
        log = failing_log("KeyError: '<!channel>'")
        server.post(failing_log("OSError: only in a change"), "pr=7&branch=main")
        server.post(failing_log("OSError: long ago"), "branch=main&started_at=2020-01-01")
        cluster = server.post(log, "branch=main&commit=c1")["cause"]["cluster"]
        server.post(log, "branch=main&commit=c2")
        settle(server)
        server.curl(f"/clusters/{cluster}/decisions?action=resolve", "-XPOST")
        for commit in ("c3", "c4"):
            server.post(log, f"branch=main&commit={commit}&started_at={int(time.time()) + 5}")
        server.post(failing_log("OSError: long ago"), "branch=main")
        settle(server)
    finally:
        chat.close()
    new = "on `main` of `default`: `KeyError: '&lt;!channel&gt;'`"
    headlines = [json.loads(request.body)["text"].splitlines()[0] for request in chat.requests]
    assert headlines == [
        f"New {new}",
        f"New {new}",
        f"Back {new}",
        "Back on `main` of `default`: `OSError: long ago`",
    ]

"""faultline as a GitHub App: its tokens, and the gate as a check run."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from github_setup import BROKEN, MERGED, PASSED, comment_on, connect, pull, settle
from harness import Server, failing_log, faultline, pytest_output
from stand_in_github import FORBIDDEN, LOST_RUNNER, deliver, minutes_ago, sha
from stand_in_github_app import APP_ID, GitHubWithApp

IMPORT = ["github", "import", "octo/shop", "--since", minutes_ago(600)]


def make_key(path: Path, *options: str) -> Path:
    subprocess.run(["openssl", "genrsa", "-traditional", *options, "-out", path], check=True)
    return path


@pytest.fixture(scope="module")
def key(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return make_key(tmp_path_factory.mktemp("app") / "app.pem")


@pytest.fixture
def app(key: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[GitHubWithApp]:
    monkeypatch.setenv("FAULTLINE_GITHUB_APP_ID", str(APP_ID))
    monkeypatch.setenv("FAULTLINE_GITHUB_APP_KEY", str(key))
    monkeypatch.setenv("FAULTLINE_GITHUB_CHECKS", "true")
    yield from connect(GitHubWithApp(key), monkeypatch)


def test_a_token_is_kept_until_it_is_refused_or_nearly_over(
    app: GitHubWithApp, server: Server
) -> None:
    def tokens_after_a_job() -> int:
        settle(server, app.add_job(app.add_run(f"c{len(app.runs)}"), "unit", "success", PASSED))
        assert len(server.get("/runs")["items"]) == len(app.runs)
        return len(app.tokens)

    assert tokens_after_a_job() == tokens_after_a_job() == 1
    app.tokens.append("another, since the first was revoked")
    app.token_minutes = 4
    app.once("POST .*/access_tokens", lambda reply: setattr(app, "token_minutes", 60) or reply)
    assert tokens_after_a_job() == 4  # one for the refusal, and one since that was nearly over
    assert tokens_after_a_job() == 4
    assert not app.check_runs, "trunk has no gate"


def test_a_key_as_it_is_saved_works_and_a_wrong_one_is_named(
    app: GitHubWithApp, key: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    app.add_job(app.add_run("c"), "unit", "success", PASSED)
    Path("saved.pem").write_bytes(b"\xef\xbb\xbf" + key.read_bytes().replace(b"\n", b"\r\n"))
    assert "Stored 1 job" in faultline(*IMPORT, "--github-app-key", "saved.pem")

    Path("cut.pem").write_bytes(key.read_bytes()[:500])
    make_key(Path("other.pem"))
    make_key(Path("locked.pem"), "-aes128", "-passout", "pass:secret")
    for name, message in {
        "absent.pem": "absent.pem",
        "cut.pem": "cut.pem is not an RSA private key",
        "locked.pem": "with no password",
        "other.pem": "check --github-app-id, --github-app-key",
    }.items():
        assert message in faultline(*IMPORT, "--github-app-key", name, status=2)
    app.is_installed = False
    assert "not installed on octo/shop" in faultline(*IMPORT, status=2)
    monkeypatch.delenv("FAULTLINE_GITHUB_APP_KEY")
    assert "needs both" in faultline(*IMPORT, status=2)
    monkeypatch.delenv("FAULTLINE_GITHUB_APP_ID")
    assert "only a GitHub App" in faultline("serve", status=2)


def test_the_check_run_waits_fails_at_the_line_and_then_passes(
    app: GitHubWithApp, server: Server
) -> None:
    Path("test_cart.py").write_text("def test_total():\n    assert 1 + 1 == 3\n")
    failed = pytest_output("-v", "test_cart.py")
    Path("test_cart.py").write_text("def test_total():\n    assert 1 + 1 == 2  # mended\n")
    passed = pytest_output("-v", "test_cart.py")
    settle(server, app.add_job(app.add_run("base"), "unit", "success", passed))

    run, slow = pull(app, 7), pull(app, 7, workflow="Slow")
    event = {"action": "requested", "workflow_run": app.describe_run(run)}
    assert deliver(server, "workflow_run", event) == 202
    settle(server)
    assert app.latest_check("pr7")["status"] == "in_progress"
    settle(server, app.add_job(run, "unit", "failure", MERGED + failed))
    assert app.latest_check("pr7")["status"] == "in_progress"
    settle(server, app.add_job(slow, "soak", "success", PASSED))

    (check,) = app.check_runs
    assert (check["name"], check["conclusion"]) == ("faultline", "failure")
    assert check["title"] == "1 new failure" and check["summary"] in comment_on(app, 7)
    (mark,) = check["annotations"]
    assert (mark["path"], mark["start_line"]) == ("test_cart.py", 2)
    assert mark["title"] == "test_cart.py::test_total" and "== 3" in mark["message"]

    settle(server, app.add_job(run, "unit", "success", MERGED + passed, attempt=2))
    latest = app.latest_check("pr7")
    assert (latest["conclusion"], latest["annotations"]) == ("success", [])
    assert deliver(server, "check_run", {"action": "rerequested", "check_run": latest}) == 202
    settle(server)
    assert len(app.check_runs) == 3 and len(app.comments) == 1


def test_the_check_run_passes_only_if_every_job_is_accounted_for(
    app: GitHubWithApp, server: Server
) -> None:
    broken = MERGED + failing_log(BROKEN)
    settle(server, app.add_job(app.add_run("base"), "unit", "failure", broken))
    # Each of these pull requests has an excused failure, and all but the first something else.
    runs = {pr: pull(app, pr) for pr in range(1, 9)}
    excused = [app.add_job(run, "unit", "failure", broken) for run in runs.values()]
    app.add_job(runs[1], "never wanted", "skipped")["completed_at"] = minutes_ago(90)
    app.add_job(runs[2], "needs unit", "skipped")
    app.add_job(runs[3], "lost", "failure", reason=LOST_RUNNER)
    app.add_job(runs[4], "stopped", "cancelled")
    pull(app, 5, workflow="Invalid")["conclusion"] = "startup_failure"
    pull(app, 6, workflow="Unapproved")["conclusion"] = "action_required"
    unread = app.add_job(runs[7], "unread", "failure", broken)
    app.once(f"{unread['id']}/logs", FORBIDDEN)
    app.add_job(app.add_run("pr8", "fix-8", workflow="Push"), "build", "failure", broken)
    queue = app.add_run("queued", f"gh-readonly-queue/main/pr-1-{sha('base')}", "merge_group")
    settle(server, *excused, app.add_job(queue, "unit", "failure", broken))

    assert app.latest_check("pr1")["conclusion"] == "success"
    assert app.latest_check("queued")["conclusion"] == "success"
    for pr, reason in {
        2: "After a failure, the workflow `CI` skipped 1 job",
        3: "has no log",
        4: "was cancelled",
        5: "startup_failure",
        6: "action_required",
        7: "The log of 1 job could not be read",
        8: "1 failure with no history",
    }.items():
        assert reason in app.latest_check(f"pr{pr}")["summary"]
        assert {one.get("conclusion") for one in app.check_runs_at(sha(f"pr{pr}"))} == {"failure"}
        assert "No new failures" not in comment_on(app, pr)


def test_a_refused_check_run_is_listed_and_the_comment_still_comes(
    app: GitHubWithApp, server: Server
) -> None:
    app.forbidden.add("POST /check-runs")
    settle(server, app.add_job(pull(app, 7), "unit", "failure", failing_log(BROKEN)))
    assert BROKEN in comment_on(app, 7)
    assert "the GitHub App's permissions" in faultline("delivery", "list", "--server", server.url)

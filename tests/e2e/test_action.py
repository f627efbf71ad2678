"""The Action's own step, and commands in CI, with what each system provides."""

import json
import socket
import subprocess
from pathlib import Path

import pytest
from action_runner import ActionRunner
from harness import EXAMPLES, FAULTLINE, ROOT, failing_log, faultline

ACTION = ROOT / "integrations/github-action"
LOG = failing_log("KeyError: 'rate'")


@pytest.fixture
def pull_request(monkeypatch):
    Path("event.json").write_text(
        json.dumps(
            {
                "pull_request": {
                    "number": 7,
                    "head": {"sha": "head", "ref": "main"},
                    "base": {"sha": "base"},
                }
            }
        )
    )
    variables = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_EVENT_NAME": "pull_request",
        "GITHUB_EVENT_PATH": "event.json",
        "GITHUB_SHA": "merge",
        "GITHUB_REF_NAME": "7/merge",
        "GITHUB_WORKFLOW": "CI",
        "GITHUB_JOB": "unit",
        "GITHUB_RUN_ID": "100",
        "GITHUB_RUN_ATTEMPT": "2",
        "GITHUB_REPOSITORY": "octo/shop",
        "GITHUB_SERVER_URL": "https://github.example.com",
        "GITHUB_STEP_SUMMARY": "summary",
        "RUNNER_OS": "Linux",
        "FAULTLINE_RETRIES": "0",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)


def run_action(log, **given):
    """The step's status, its result, the commands that a runner would obey, and the summary."""
    Path("tests.log").write_bytes(log)
    Path("summary").write_text("")
    job = ActionRunner(ACTION)
    status = job.run(
        **{"log": "tests.log", "project": "octo/shop", "faultline": str(FAULTLINE)} | given
    )
    return status, job.result, job.obeyed, Path("summary").read_text()


def test_with_no_server_it_explains_a_failure_and_keeps_it(pull_request):
    status, result, commands, summary = run_action(
        (EXAMPLES / "pytest.log").read_bytes(), outcome="failure"
    )
    assert (status, result, len(commands)) == (1, "failed", 2)
    assert commands[0].startswith(
        "::error file=shop/__init__.py,line=4,title=48 failures%2C such as tests/test_cart.py%3A%3A"
    )
    assert "53 failures in 2 problems" in summary
    assert run_action(b"all is well\n", outcome="success") == (0, "passed", [], "")


def test_log_text_becomes_no_command_and_no_markup(pull_request):
    _, _, commands, summary = run_action(
        b"a.c:1:1: error: 100%\n ::add-mask::x\n ```\n", outcome="failure"
    )
    assert commands == [
        "::error file=a.c,line=1,title=1 failure::a.c:1:1: error: 100%25%0A ::add-mask::x%0A ```"
    ]
    assert "````text\n" in summary


def test_with_a_server_it_excuses_only_what_trunk_has(pull_request, server):
    server.post(LOG, "project=octo/shop&job=CI+/+unit&platform=linux&branch=main&commit=base")
    status, result, commands, summary = run_action(LOG, outcome="failure", server=server.url)
    assert (status, result, commands) == (0, "excused", []) and "broken-trunk" in summary
    run = server.get("/runs/2")
    assert [run[name] for name in ("commit", "pr", "base", "attempt")] == ["head", 7, "base", 2]
    assert run["url"] == "https://github.example.com/octo/shop/actions/runs/100"
    assert run_action(failing_log("OSError: new"), outcome="failure", server=server.url)[:2] == (
        1,
        "failed",
    )
    assert "1 not excused" in faultline("check", "--server", server.url, status=1)


def test_the_base_is_the_first_parent_of_the_merge_that_was_tested(pull_request):
    def git(command):
        identity = ["-c", "user.name=CI", "-c", "user.email=ci@example.org"]
        return subprocess.check_output(["git", *identity, *command.split()], text=True).strip()

    git("init -q -b main origin")
    git("-C origin commit -q --allow-empty -m old")
    git("-C origin checkout -q -b fix")
    git("-C origin commit -q --allow-empty -m head")
    git("-C origin checkout -q main")
    git("-C origin commit -q --allow-empty -m newer")
    git("-C origin merge -q --no-edit fix")
    newer, head = git("-C origin rev-parse HEAD^1 HEAD^2").split()
    git("init -q -b main .")
    git("fetch -q --depth 1 origin main")
    git("checkout -q FETCH_HEAD")
    assert stored_fields()[-1] == "base"  # this is a merge of another head

    event = Path("event.json")
    event.write_text(event.read_text().replace('"sha": "head"', f'"sha": "{head}"'))
    assert stored_fields()[-1] == newer


def test_trouble_of_its_own_changes_no_outcome(pull_request):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        for trouble in ({"server": nowhere}, {"server": nowhere, "faultline": "missing"}):
            status, _, commands, _ = run_action(LOG, outcome="success", **trouble)
            assert status == 0 and commands[0].startswith("::warning::")
            assert run_action(LOG, outcome="failure", **trouble)[0] == 1


def stored_fields(*flags):
    run = json.loads(faultline("ingest", "--json", *flags, "-", stdin=LOG))
    return [run[name] for name in ("project", "job", "commit", "branch", "pr", "base")]


def test_flags_come_before_the_environment(pull_request):
    assert stored_fields("--job", "own") == ["default", "own", "head", "main", 7, "base"]
    assert stored_fields("--commit", "other") == ["default", None, "other", None, None, None]
    assert stored_fields("--no-ci") == ["default", None, None, None, None, None]


@pytest.mark.parametrize(
    ("variables", "fields"),
    [
        (
            "GITHUB_ACTIONS=true GITHUB_EVENT_NAME=push GITHUB_JOB=unit"
            " GITHUB_SHA=c1 GITHUB_REF_NAME=main",
            ["unit", "c1", "main", None, None],
        ),
        (
            "GITLAB_CI=true CI_JOB_NAME=unit CI_COMMIT_SHA=c1 CI_COMMIT_REF_NAME=fix"
            " CI_MERGE_REQUEST_IID=7 CI_MERGE_REQUEST_DIFF_BASE_SHA=c0 CI_JOB_STATUS=running",
            ["unit", "c1", "fix", 7, "c0"],
        ),
        (
            "JENKINS_URL=x JOB_NAME=shop/PR-7 BRANCH_NAME=PR-7 CHANGE_ID=7 CHANGE_BRANCH=fix",
            ["shop", None, "fix", 7, None],
        ),
        (
            "JENKINS_URL=x JOB_NAME=team/shop GIT_BRANCH=origin/main GIT_COMMIT=c1",
            ["team/shop", "c1", "main", None, None],
        ),
    ],
    ids=["github", "gitlab", "jenkins-multibranch", "jenkins"],
)
def test_fields_come_from_each_ci_system(monkeypatch, variables, fields):
    for variable in variables.split():
        monkeypatch.setenv(*variable.split("="))
    assert stored_fields()[1:] == fields

"""Uploads as people and CI systems really send them, and the secrets in them."""

import gzip
import json
from pathlib import Path

import pytest
from harness import EXAMPLES, failing_log, faultline, triage

LOG = (EXAMPLES / "pytest.log").read_bytes()
GREEN = b"==== 3 passed in 1.00s ====\n"
AS_JSON = ("-H", "Content-Type: application/json")


@pytest.fixture(autouse=True)
def files(in_empty_folder):
    document = json.dumps({"job": "linux", "pr": 7, "base": None, "log": LOG.decode()}, indent=1)
    Path("job.log").write_bytes(LOG)
    Path("job.log.gz").write_bytes(gzip.compress(LOG))
    Path("job.json").write_text(document)
    Path("job.json.gz").write_bytes(gzip.compress(document.encode()))


def send(server, *options, query=""):
    status, answer = server.curl(f"/runs?{query}", *options)
    return status, json.loads(answer)


def test_a_log_in_a_form_or_json_is_the_same_run(server):
    stored = server.post(LOG, "job=linux&pr=7")
    for options in [
        ("-F", "log=@job.log", "-F", "job=linux", "-F", "pr=7"),
        ("-F", "job=linux", "-F", "pr=7", "-F", "file=@job.log.gz"),
        ("-F", "job=linux", "-F", "pr=7", "-F", "log=<job.log"),
        ("-d", "job=linux&pr=7", "--data-urlencode", "log@job.log"),
        ("-d", "@job.json"),
        ("--data-binary", "@job.json", *AS_JSON),
        ("--data-binary", "@job.json.gz", "-H", "Content-Encoding: gzip", *AS_JSON),
    ]:
        assert send(server, *options) == (200, stored), options
    assert "already stored as run 1" in faultline("ingest", "--server", server.url, "job.json")


def test_a_form_may_hold_several_files_and_is_stored_whole(server):
    Path("green.log").write_bytes(b"copying\n" * 100_000 + GREEN)
    Path("core").write_bytes(bytes(range(256)))
    assert send(server, "-F", "a=@job.log", "-F", "b=@core")[0] == 415
    assert server.get("/runs")["items"] == []
    _, answer = send(server, "-F", "a=@green.log", "-F", "b=@job.log", "-F", "pr=8", query="pr=7")
    assert [(run["file"], run["outcome"], run["pr"]) for run in answer["items"]] == [
        ("green.log", "passed", 7),
        ("job.log", "failed", 7),
    ]


def test_a_body_that_is_no_log_is_refused_with_the_cause(server):
    form = ("-H", "Content-Type: multipart/form-data; boundary=b")
    for options, cause in [
        (("-d", "@job.log"), "--data-binary"),
        (
            ("-d", "ok  \texample.org/kiln/clay\t0.012sFAILFAIL\texample.org/kiln/glaze\t0.012s"),
            "line end",
        ),
        (("-F", "job=linux"), "no 'log'"),
        (("-F", "log=@job.log", "-F", "brunch=main"), "'brunch'"),
        (("-d", r'{"text": "a\nb"}', *AS_JSON), "no 'log'"),
        (("--data-binary", '{"log": "a\nb"}'), "not valid JSON"),
        (("-d", "--b\r\nContent-Disposition: form-data; name=log\r\n\r\na", *form), "cut short"),
    ]:
        status, answer = send(server, *options)
        assert status == 400 and cause in answer["detail"], options
    assert server.get("/runs")["items"] == []


def test_one_line_and_dockers_json_are_still_logs(server):
    error = "kiln.c:7:3: error: 'heat' undeclared (first use in this function) at 900 degrees"
    for body in [
        error,
        json.dumps({"log": error + "\n", "stream": "stderr"}),
        "<testsuite>" + "<testcase name='a'/>" * 99 + "<error message='cold'/></testsuite>",
    ]:
        assert server.post(body.encode())["outcome"] == "failed"


def test_fields_in_a_body_stay_within_the_token(server):
    grant = ("--scope", "ingest", "--project", "shop", "--pull-requests-only")
    token = faultline("token", "create", "--server", server.url, *grant).strip()
    form = ("-H", f"Authorization: Bearer {token}", "-F", "log=@job.log")
    assert send(server, *form)[0] == 403
    assert send(server, *form, "-F", "pr=false")[0] == 403
    assert send(server, *form, "-F", "pr=7", "-F", "project=other")[0] == 403
    assert send(server, *form, "-F", "pr=7")[1]["project"] == "shop"


def test_fields_as_ci_systems_spell_them(server):
    times = "started_at=1740823200123&commit_time=2025-03-01T05:00:00-05"
    run = server.post(LOG, f"commit=c1&pr=false&outcome=UNSTABLE&{times}")
    assert run["pr"] is None and run["outcome"] == "failed"
    assert run["started_at"] == run["commit_time"] == "2025-03-01T10:00:00Z"
    assert server.get("/check?commit=c1&pr=false")["runs"] == [run["id"]]
    assert server.post(LOG, "pr=https://example.org/kiln/glaze/pull/12")["pr"] == 12


def test_a_cancelled_job_never_passes(server):
    assert server.post(LOG, "outcome=Canceled")["outcome"] == "failed"
    run = server.post(GREEN, "outcome=cancelled")
    assert run["outcome"] == "unknown" and run["labels"] == ["cancelled"]
    assert server.get(f"/check?run={run['id']}")["result"] == "unknown"
    assert triage(GREEN, "--outcome", "cancelled")["outcome"] == "unknown"


def test_no_secret_reaches_the_database():
    secret = "gl4ze" + "S1ip7"
    token = faultline("token", "create", "--db", "other.db", "--scope", "read").strip()
    Path("a.log").write_bytes(failing_log(f"OSError: password={secret} and {token} are wrong"))
    job = f"deploy (password={secret})"
    fields = ("--job", job, "--url", f"https://ci:{secret}@example.org/7", "--commit", "c1")
    label = ("--label", f"API_TOKEN={secret}")
    answer = faultline("ingest", "--db", "ci.db", "--json", *fields, *label, "a.log")
    assert json.loads(answer)["url"] == "https://ci:***@example.org/7"
    stored = answer.encode() + b"".join(path.read_bytes() for path in Path().glob("ci.db*"))
    assert secret.encode() not in stored and token.encode() not in stored
    assert "1 not excused" in faultline(
        "check", "--db", "ci.db", *fields[:2], *fields[4:], status=1
    )


def test_a_masked_parameter_does_not_excuse_another(server):
    def log_of(password):
        return failing_log("OSError: the door is stuck", tests=[f"test_login[password={password}]"])

    server.post(log_of("a"), "job=linux&branch=main&commit=c0")
    for pr, password, result in [(1, "a", "passed"), (2, "b", "failed")]:
        server.post(log_of(password), f"job=linux&pr={pr}&base=c0&commit=c{pr}")
        assert server.get(f"/check?pr={pr}")["result"] == result

"""`faultline mcp` with a database and with a server."""

import re
import subprocess
from pathlib import Path

import pytest
from harness import EXAMPLES, failing_log, faultline, pytest_output
from mcp_session import PLANTED, Session, left_out, problem_ids, quoted_lines
from planted_bugs import git

JOB = f"job=unit-{PLANTED}"
PASSING = b"t.py::test_0 PASSED\nt.py::test_1 PASSED\n==== 2 passed in 1.00s ====\n"
OLD = f"KeyError: 'rate {PLANTED}'"
NEW = f"OSError: the door is stuck {PLANTED}"


@pytest.fixture(params=["database", "server"])
def session(request, server):
    source = ["--db", "ci.db"] if request.param == "database" else ["--server", server.url]
    with Session(*source) as running:
        yield running


@pytest.fixture
def change(server):
    """Trunk breaks at its second commit. Pull request 7 has that failure and one more."""
    server.post(PASSING, f"{JOB}&branch=main&commit=aaaaaaa&started_at=2025-01-01T00:00:00Z")
    broken = b"t.py::test_1 PASSED\n" + failing_log(OLD).replace(b"1 failed", b"1 failed, 1 passed")
    server.post(broken, f"{JOB}&branch=main&commit=bbbbbbb&started_at=2025-01-02T00:00:00Z")
    fields = f"{JOB}&pr=7&branch={PLANTED}&commit=ccccccc&base=bbbbbbb&file={PLANTED}"
    return server.post(failing_log(OLD, NEW), fields)


def test_a_stored_run_reads_as_its_file_does(session, server):
    log = b"".join(
        b"2025-01-31T08:15:00.1234567Z " + line
        for line in (EXAMPLES / "pytest.log").read_bytes().splitlines(keepends=True)
    )
    Path("a.log").write_bytes(log)
    run = server.post(log, "file=a.log")["id"]
    for tool, arguments in [
        ("triage", {}),
        ("log_lines", {"from": 120, "to": 140}),
        ("log_lines", {"from": 127, "to": 127}),
        ("search", {"text": "refused", "from": 425}),
    ]:
        stored = session.call(tool, run=run, **arguments)
        assert quoted_lines(stored)
        assert stored == session.call(tool, path="a.log", **arguments)


def test_check_gives_each_verdict_with_its_evidence(session, change):
    text = session.call("check", pr=7)
    assert "Result: blocked." in text
    assert re.findall(r"^Problem \w+: (.*)\.$", text, re.MULTILINE) == ["1 new", "1 broken-trunk"]
    assert "Verdict on 1 failure: broken-trunk. Evidence runs: 2." in text
    assert "| run 3, line 2: t.py::test_1" in text
    assert text == session.call("check", commit="ccccccc") == session.call("check", run=3)
    assert NEW in session.call("check", pr=7, max_bytes=1024)
    assert "Result: passed." in session.call("check", commit="aaaaaaa")
    assert "nothing to check" in session.refusal("check", pr=8)


def test_a_log_that_cannot_be_judged_is_no_pass(session, server):
    run = server.post(b"warming up\n", "job=unit&pr=7&commit=ccccccc")["id"]
    assert "Result: unknown." in session.call("check", run=run)


def test_a_problem_has_its_first_bad_commit_and_a_masked_note(session, server, change):
    old, new = (failure["cluster"] for failure in change["failures"])
    note = f"{PLANTED}\nuse ghp_{'Q' * 36}"
    faultline("decide", "--server", server.url, old, "note", note)
    text = session.call("problem", id=old[:6])
    assert "In run 3:" in text
    assert "| rerun: pytest t.py::test_0" in text
    assert "| last good commit: aaaaaaa\n| first bad commit: bbbbbbb\n" in text
    assert f"| note: {PLANTED} use " in text
    assert "QQQQ" not in text
    assert "In run 2:" in session.call("problem", id=old, run=2)
    assert "not among the failures read from run 2" in session.refusal("problem", id=new, run=2)

    faultline("decide", "--server", server.url, new, "merge", old)
    assert problem_ids(session.call("problem", id=new)) == [old]


def test_history_and_search(session, change):
    text = session.call("test_history", name="test_0")
    assert "Overall: failed 66.7% and flaked 0.0% of 3 results." in text
    assert "On trunk: failed 50.0%" in text
    assert re.findall(r"^\| run (\d): (\w+)", text, re.MULTILINE) == [
        ("3", "failed"),
        ("2", "failed"),
        ("1", "passed"),
    ]
    assert "of 1 result." in session.call("test_history", name="test_0", until="2025-01-01T12:00Z")
    assert "absent" in session.refusal("test_history", name="absent")

    assert f"Cluster {change['failures'][1]['cluster']}" in session.call("search", text=NEW)
    assert "| test: t.py::test_1" in session.call("search", text="test_1")
    assert "'path' or 'run' is required" in session.refusal("triage")
    assert "'path' excludes 'run'" in session.refusal("triage", path="a.log", run=1)


def test_a_parameterised_test_has_one_history(session, server):
    server.post(failing_log(OLD, OLD, tests=["test_a[1]", "test_a[2]"]), JOB)
    assert "| run 1: failed" in session.call("test_history", name="t.py::test_a")


def test_a_run_with_more_failures_than_are_fetched_says_so(server):
    run = server.post(failing_log(*[OLD] * 1100, NEW), JOB)["id"]
    with Session("--server", server.url) as session:
        text = session.call("triage", run=run)
        assert "1,101 failures in 2 problems" in text
        assert left_out(text, "unread failure") == 101
        assert "| test: t.py::test_1100" in session.call(
            "problem", id=problem_ids(text)[1], run=run
        )


def test_a_database_is_not_written_or_locked():
    faultline("ingest", "--no-ci", EXAMPLES / "pytest.log")
    before = Path("faultline.db").read_bytes()
    with Session() as session:
        assert "Result: blocked." in session.call("check", run=1)
        assert Path("faultline.db").read_bytes() == before
        faultline("ingest", "--no-ci", EXAMPLES / "gtest.log")
        assert "Outcome: failed." in session.call("triage", run=2)


def test_a_server_that_refuses_is_reported(server, monkeypatch):
    server.post(PASSING, JOB)
    created = faultline("token", "create", "--server", server.url, "--scope", "read", "agent")
    with Session("--server", server.url) as session:
        assert "token" in session.refusal("triage", run=1)
    monkeypatch.setenv("FAULTLINE_TOKEN", created.strip())
    with Session("--server", server.url) as session:
        assert "Outcome: passed." in session.call("triage", run=1)


def test_a_problem_names_its_suspect(session, server):
    def commit(subject, text):
        Path("prices.py").write_text(text)
        git(Path(), "add", "prices.py")
        git(Path(), "commit", "--quiet", "--message", subject)
        return git(Path(), "rev-parse", "HEAD")

    git(Path(), "init", "--quiet")
    ingest = ["ingest", "--server", server.url, "--job", "unit", "--branch", "main", "--commit"]
    Path("test_cart.py").write_text("import prices\ndef test_total():\n    prices.rate()\n")
    good = commit("Start", "def rate():\n    return 1\n")
    faultline(*ingest, good, "-", stdin=pytest_output("-v"))
    bad = commit(f"Look it up {PLANTED}", "def rate():\n    return {}['rate']\n")
    faultline(*ingest, bad, "--checkout", ".", "-", stdin=pytest_output("-v"))
    text = session.call("problem", id=problem_ids(session.call("triage", run=2))[0])
    assert f"| suspect: {bad}, Look it up {PLANTED}" in text
    assert "why: It changed line 2 of prices.py" in text
    assert "| bisect: git bisect " in text


def test_owners_come_with_a_problem_a_test_and_a_check(session, server, change):
    Path("CODEOWNERS").write_text(f"*.py @octo/{PLANTED}\n")
    Path("t.py").touch()
    subprocess.run("git init -q && git add CODEOWNERS t.py", shell=True, check=True)
    faultline("owners", "upload", "--server", server.url)
    owners = f"| owners: @octo/{PLANTED}\n| ownership: "
    assert owners in session.call("problem", id=change["cause"]["cluster"])
    assert owners in session.call("test_history", name="test_0")
    assert owners in session.call("check", pr=7)


def test_a_history_says_when_the_test_got_slower(server):
    report = '<testsuite><testcase classname="shop" name="test_export" time="{}"/></testsuite>'
    for commit in range(70):
        log = report.format(0.05 if commit < 40 else 0.73).encode()
        assert (
            server.request("POST", f"/api/v1/runs?{JOB}&branch=main&commit=c{commit}", log).status
            == 201
        )
    faultline("recluster", "--server", server.url)
    with Session("--server", server.url) as session:
        text = session.call("test_history", name="test_export")
    assert "It changed on trunk within 1 commit" in text
    assert "| change: Slower: " in text
    assert "| commits: c39..c40" in text

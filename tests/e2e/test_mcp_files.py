"""`faultline mcp`: the protocol, and the tools for files. tests/mcp runs the official clients."""

import json
import os
import shutil
from pathlib import Path

import jsonschema
import pytest
from harness import EXAMPLES, failing_log, faultline
from mcp_session import PLANTED, Session, checked, left_out, problem_ids, quoted_lines

REVISION = "io.modelcontextprotocol/protocolVersion"
META = {REVISION: "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}


@pytest.fixture
def session():
    shutil.copy(EXAMPLES / "pytest.log", ".")
    with Session() as running:
        yield running


def test_initialize_agrees_on_a_revision(session):
    for asked, agreed in [("2024-11-05",) * 2, ("2025-11-25",) * 2, ("1999-01-01", "2025-11-25")]:
        result = session.request("initialize", protocolVersion=asked)["result"]
        assert (result["protocolVersion"], result["capabilities"]) == (agreed, {"tools": {}})
    assert session.request("ping")["result"] == {}


def test_a_stateless_request_names_its_revision(session):
    for method in ("server/discover", "tools/list"):
        result = session.request(method, _meta=META)["result"]
        assert [result[key] for key in ("resultType", "ttlMs", "cacheScope")] == [
            "complete",
            0,
            "private",
        ]
    error = session.request("tools/list", _meta=META | {REVISION: "2030-01-01"})["error"]
    assert error["code"] == -32022
    assert error["data"] == {"supported": ["2026-07-28"], "requested": "2030-01-01"}
    assert session.request("tools/list", _meta={REVISION: "2026-07-28"})["error"]["code"] == -32602


def test_a_bad_message_gets_an_error_and_the_next_one_an_answer():
    ping = b'{"jsonrpc":"2.0","id":"last","method":"ping"}'
    notice = b'{"jsonrpc":"2.0","method":"notifications/cancelled"}'
    errors = {
        b"{": -32700,
        b'"\xff"': -32700,
        b"[" * 100_000: -32700,
        b"[]": -32600,
        b"7": -32600,
        b'{"id":1,"method":"ping"}': -32600,
        b'{"jsonrpc":"2.0","id":null,"method":"ping"}': -32600,
        b" " * 2_000_000 + ping: -32600,
        b'{"jsonrpc":"2.0","id":1,"method":"resources/list"}': -32601,
        b'{"jsonrpc":"2.0","id":1,"method":"tools/call","params":[]}': -32602,
        b'{"jsonrpc":"2.0","id":1,"method":"tools/call"}': -32602,
    }
    lines = [b"\xef\xbb\xbf" + notice, b"", *errors, b"[%s,%s]" % (notice, ping), ping]
    output = faultline("mcp", stdin=b"\r\n".join(lines))
    *refusals, batch, last = map(json.loads, output.splitlines())
    assert [each["error"]["code"] for each in refusals] == list(errors.values())
    assert batch == [last] == [{"jsonrpc": "2.0", "id": "last", "result": {}}]


def test_without_a_store_only_the_tools_for_files_are_offered(session):
    tools = session.request("tools/list")["result"]["tools"]
    assert [tool["name"] for tool in tools] == ["triage", "problem", "log_lines", "search"]
    for tool in tools:
        jsonschema.Draft202012Validator.check_schema(tool["inputSchema"])
        assert "path" in tool["inputSchema"]["required"]
        assert "run" not in tool["inputSchema"]["properties"]


def test_triage_is_the_brief_of_the_command_line(session):
    answer = session.call("triage", path="pytest.log", max_bytes=65536)
    printed = faultline("triage", "--brief", "--max-bytes", "64KB", "pytest.log")
    assert answer.splitlines()[:-1] == printed.splitlines()[:-1]


def test_a_problem_has_its_traceback_and_rerun_command(session):
    second = problem_ids(session.call("triage", path="pytest.log"))[1]
    text = session.call("problem", path="pytest.log", id=second[:6].upper(), max_bytes=2048)
    assert "| rerun: pytest 'tests/test_stock.py::test_reserve[1]'" in text
    assert "shop/__init__.py:8: in reserve" in quoted_lines(text).values()
    assert problem_ids(text) == [second]


def test_a_problem_lists_each_of_its_clusters(session):
    kinds = ["ash", "elm"]
    Path("a.log").write_bytes(failing_log(*(f"TypeError: glaze '{k}' needs firing" for k in kinds)))
    (only,) = problem_ids(session.call("triage", path="a.log"))
    text = session.call("problem", path="a.log", id=only)
    assert "2 failures in 2 clusters" in text
    assert all(f"| error: TypeError: glaze '{kind}' needs firing" in text for kind in kinds)


def test_a_whole_log_can_be_read_in_pieces(session):
    wanted = [line.rstrip() for line in Path("pytest.log").read_text().splitlines()]
    read = []
    while len(read) < len(wanted):
        text = session.call("log_lines", path="pytest.log", **{"from": len(read) + 1})
        assert quoted_lines(text)
        read += quoted_lines(text).values()
        assert len(read) + left_out(text, "log line") == len(wanted)
    assert read == wanted


def test_a_long_line_is_cut_less_when_asked_for_alone(session):
    Path("a.log").write_text(f"{'wide ' * 600}end\n" * 20)
    assert "more bytes]" in session.call("log_lines", path="a.log")
    assert quoted_lines(session.call("log_lines", path="a.log", to=1))[1].endswith("end")


def test_search_is_literal_in_any_case_and_cannot_find_a_secret(session):
    Path("a.log").write_text(f"pot\nÉCHEC (a.*)\néchec abc\nghp_{'Q' * 36}\n")
    assert quoted_lines(session.call("search", path="a.log", text="échec (A.*")) == {
        2: "ÉCHEC (a.*)"
    }
    assert "No line holds" in session.call("search", path="a.log", text="ghp_QQ")
    text = session.call("search", path="pytest.log", text="E   KeyError", max_bytes=1024)
    assert len(quoted_lines(text)) + left_out(text, "matching line") == 48


def test_only_files_below_the_roots_are_read():
    for folder in ("work", "work/linked", "more", "work-private"):
        Path(folder).mkdir()
    for folder in ("more", "work-private"):
        Path(folder, "a.log").write_text("kiln\n")
    Path("work/linked/a.log").symlink_to("../../work-private/a.log")
    os.mkfifo("work/pipe")
    with Session("--root", "work", "--root", "more") as session:
        allowed = str(Path("more/a.log").resolve())
        assert quoted_lines(session.call("log_lines", path=allowed)) == {1: "kiln"}
        for path in ("../work-private/a.log", "../work-private/absent", "linked/a.log", "linked"):
            assert "outside the folders" in session.refusal("log_lines", path=path)
            assert "outside the folders" in session.refusal("triage", path=allowed, baseline=path)
        for path in ("pipe", "-"):
            assert "there is no file or folder" in session.refusal("triage", path=path)


def test_bad_arguments_are_named(session):
    log = {"path": "pytest.log"}
    for tool, arguments, reason in [
        ("triage", {}, "'path' is required"),
        ("triage", {"path": ["a"]}, "'path' must be text"),
        ("triage", {"path": "pytest.log\0x"}, "'path' must be text"),
        ("triage", {"path": f"a\n{PLANTED}" * 9000}, "reason"),
        ("triage", {"path": "http://127.0.0.1/a.log"}, "links are not fetched"),
        ("triage", log | {"size": 1}, "which takes path, outcome, baseline, max_bytes"),
        ("triage", log | {"max_bytes": 10}, "from 1,024 to 262,144"),
        ("triage", log | {"outcome": "purple"}, "purple"),
        ("problem", log | {"id": "../runs"}, "4 to 16 hex digits"),
        ("problem", log | {"id": "0000"}, "no problem 0000"),
        ("log_lines", log | {"from": -1}, "positive whole number"),
        ("log_lines", log | {"from": 9000}, "the log has only"),
        ("log_lines", log | {"from": 9, "to": 8}, "must not be less"),
        ("log_lines", log | {"log": 2}, "from 1 to 1"),
        ("search", log | {"text": "a\nb"}, "one line"),
    ]:
        assert reason in session.refusal(tool, **arguments)
    assert list(quoted_lines(session.call("log_lines", **log, to="2", log=None))) == [1, 2]


def test_the_default_size_is_a_flag_and_bad_flags_stop_the_start():
    with Session("--root", EXAMPLES, "--max-bytes", "2KB") as session:
        answer = session.request("tools/call", name="triage", arguments={"path": "gtest.log"})
        checked(answer["result"]["content"][0]["text"], 2048)
    assert "no database at typo.db" in faultline("mcp", "--db", "typo.db", status=2)
    assert "no folder typo" in faultline("mcp", "--root", "typo", status=2)

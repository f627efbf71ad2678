"""Search, with what people paste from real logs."""

import sys
from pathlib import Path
from urllib.parse import quote

from harness import ROOT, failing_log, output_of
from pay_logs import pay

CARD = "ValueError: the card reader rejects every payment"


def found(server, text, more=""):
    return [item["title"] for item in server.get(f"/similar?q={quote(text)}{more}")["items"]]


def bury(server, count=300):
    """Adds clusters that are newer and larger than any that a test looks for."""
    words = [
        f"ku{'ghjklmnpqr'[n // 100]}{'ghjklmnpqr'[n // 10 % 10]}{'ghjklmnpqr'[n % 10]}"
        for n in range(count)
    ]
    server.post(failing_log(*[f"ImportError: no module named '{word}'" for word in words] * 3))


def test_pieces_of_pytests_output_find_their_cluster(server):
    log = pay("card=fail,cash=short,cheque=key")
    server.post(log)
    bury(server)
    lines = log.decode().splitlines()
    for part, title in (("== 4", None), ("KeyError", "KeyError: 42"), ("ValueError", CARD)):
        line = next(line for line in lines if line.startswith("E ") and part in line)
        title = title or line[1:].strip()
        at = lines.index(line)
        section = lines[at - 8 : at + 4]
        stamped = [f"2025-03-01T10:00:00.0000000Z \x1b[31m{each}\x1b[0m" for each in section]
        for paste in (line, title, "\n".join(section), "\r\n".join(stamped)):
            assert found(server, paste)[:1] == [title], paste
        assert title in found(server, " ".join(section))
    assert found(server, "KeyError: 43") == ["KeyError: 42"]
    assert found(server, "card reader rej") == [CARD]
    assert found(server, "KeyError: 42", "&project=other") == []
    assert found(server, "nothing was ever like this") == []


def test_a_short_assertion_finds_the_one_with_its_numbers_first(server):
    server.post(failing_log("assert 3 == 4", "assert 404 == 200", "assert x == y"))
    bury(server)
    assert found(server, "E       assert 3 == 4")[0] == "assert 3 == 4"


def test_a_whole_traceback_and_a_sanitizers_report(server):
    Path("till.py").write_text("def rate():\n    return {}[42]\n\nrate()\n")
    traceback = output_of(sys.executable, "till.py")
    report = (ROOT / "tests/fuzz/seeds/sanitizer.log").read_bytes()
    runs = [server.post(log, "outcome=failed") for log in (traceback, report)]
    bury(server)
    for log, run in zip((traceback, report), runs, strict=True):
        matches = server.get(f"/similar?q={quote(log)}")["items"]
        assert run["cause"]["cluster"] in [match["id"] for match in matches]
        assert len(matches) == len(run["clusters"])


def test_every_wording_and_a_given_title_are_searched(server):
    first, second = server.post(pay("card=fail,cash=other"))["clusters"]
    bury(server)
    assert found(server, "drawer jammed")
    for decision in (f"action=merge&value={second['id']}", "action=title&value=Tills+are+down"):
        assert server.curl(f"/clusters/{first['id']}/decisions?{decision}", "-XPOST")[0] == 201
    for text in (first["title"], second["title"], "drawer jammed", "reader rejects", "tills are"):
        assert found(server, text) == ["Tills are down"], text


def test_the_index_follows_uploads_and_erasures(server):
    bury(server)
    assert found(server, "reader rejects") == []
    run = server.post(pay("card=fail"))["id"]
    assert found(server, "reader rejects") == [CARD]
    assert server.curl(f"/runs/{run}", "-XDELETE")[0] == 200
    server.post(pay("cash=other"))
    assert found(server, "reader rejects") == []
    assert found(server, "drawer jammed") == ["OSError: the cash drawer is jammed shut"]


def test_pages_hold_every_match_once(server):
    bury(server, 450)
    titles, cursor = [], ""
    while cursor is not None:
        page = server.get(f"/similar?q=no+module&limit=70&cursor={cursor}")
        titles += [item["title"] for item in page["items"]]
        cursor = page["next"]
    assert len(set(titles)) == len(titles) == 450


def test_a_file_with_a_colon_finds_its_tests(server):
    server.post(pay("", "-v"))
    for text in ("test_pay.py", "test_pay.py:", "test_pay.py::", "test_pay.py:27: ValueError"):
        assert len(server.get(f"/tests?q={quote(text)}")["items"]) == 4, text


def test_a_pasted_line_finds_the_test_or_file_that_it_names(server):
    names = ["tests/test_pay.py::test_sum", "tests/test_pay.py::test_run[a b.py]", "t.py::test_tax"]
    server.post("".join(f"FAILED {name} - assert 3 == 4\n" for name in names).encode())
    for text, expected in {
        f"FAILED {names[0]} - assert 3 == 4": names[:1],
        f"{names[1]} FAILED [ 80%]": names[1:2],
        f"pytest '{names[0]}'": names[:1],
        " test_sum ": names[:1],
        "test_run[a b.py]": names[1:2],
        "./tests/test_pay.py": names[:2],
        "tests\\test_pay.py:7: in test_sum": names[:2],
        'File "/home/ci/shop/tests/test_pay.py", line 7': names[:2],
    }.items():
        tests = server.get(f"/tests?q={quote(text)}")["items"]
        assert sorted(test["name"] for test in tests) == sorted(expected), text

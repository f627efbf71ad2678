"""The pages of a long answer add up to the whole answer, and each has its exact totals."""

import io
import json
import tarfile
from pathlib import Path

from harness import failing_log, faultline
from stand_in import Reply, StandIn


def word(number):
    return "".join("ghjklmnpqr"[int(digit)] * 2 for digit in f"{number:03}")


# One problem of 45 clusters, and 30 problems of one cluster each.
MESSAGES = [f"TypeError: macro '{word(i)}' takes no arguments" for i in range(45)]
MESSAGES += [f"{word(i).title()}Error: {word(i + 100)} {word(i + 200)}" for i in range(30)]
TOTALS = ("result", "summary", "doubts", "notes", "markdown", "failure_count", "problem_count")


def pages(server, target, cursor="", prefix=""):
    while cursor is not None:
        page = server.get(f"{target}&{prefix}cursor={cursor}")
        yield page
        cursor = page[prefix + "next"]


def test_the_pages_of_a_check_hold_every_problem_and_group_once(server):
    server.post(failing_log(*MESSAGES))
    whole = server.get("/check?run=1")
    assert (whole["failure_count"], whole["problem_count"], whole["next"]) == (75, 31, None)
    assert (len(whole["groups"]), len(whole["problems"])) == (75, 31)

    problems, groups = [], []
    for page in pages(server, "/check?run=1&limit=7"):
        assert [page[name] for name in TOTALS] == [whole[name] for name in TOTALS]
        assert len(page["problems"]) <= 7 and len(page["groups"]) <= 20 + 6
        groups += page["groups"]
        for problem in page["problems"]:
            problems.append(problem | {"next": None})
            target = f"/check?run=1&limit=10&problem={problem['id']}"
            for more in pages(server, target, problem["next"]):
                assert len(more["groups"]) <= 10
                groups += more["groups"]
    assert problems == whole["problems"] and problems[0]["group_count"] == 45
    assert sorted(map(json.dumps, groups)) == sorted(map(json.dumps, whole["groups"]))

    assert server.get("/check?run=1&limit=7&cursor=0_999")["problems"] == []
    assert server.curl("/check?run=1&problem=0123456789abcdef")[0] == 404


def test_a_failure_that_is_on_no_page_still_fails_the_gate(server):
    server.post(failing_log(*MESSAGES[:-1]), "job=unit&branch=main&commit=c1")
    server.post(failing_log(*MESSAGES), "job=unit&pr=7&base=c1&commit=p1")
    first, *_, last = pages(server, "/check?pr=7&limit=10")
    assert first["problems"][0]["verdict"] == "new"
    assert {group["verdict"] for group in last["groups"]} == {"broken-trunk"}
    assert (last["result"], last["summary"]) == ("failed", "1 not excused, of 75 failures")


def test_check_prints_exact_totals_from_one_page(server):
    server.post(failing_log(*MESSAGES))
    command = ("check", "--server", server.url, "--run", "1")
    text = faultline(*command, status=1)
    assert "75 not excused, of 75 failures" in text
    assert "and 41 more clusters" in text and "11 more problems; --json lists them." in text
    assert len(json.loads(faultline(*command, "--json", status=1))["groups"]) == 75


def test_check_asks_an_older_server_for_the_whole_answer(server, request):
    server.post(failing_log(*MESSAGES))
    answer = server.get("/check?run=1")
    del answer["problem_count"]
    for problem in answer["problems"]:
        del problem["group_count"]
    older = StandIn()
    request.addfinalizer(older.close)
    older.once("GET", Reply(400, {"detail": "unknown parameter 'limit'; this route takes run"}))
    older.once("GET", Reply(200, answer))
    from_older, from_present = (
        faultline("check", "--server", url, "--run", "1", status=1)
        for url in (older.url, server.url)
    )
    assert from_older == from_present
    assert [sent.query.get("limit") for sent in older.requests] == ["20", None]


def test_a_comparison_pages_all_its_lists_together(server):
    server.post(failing_log(*MESSAGES[:10]))
    server.post(failing_log(*MESSAGES))
    whole = server.get("/compare?old=1&new=2")
    assert whole["counts"] == {"new": 65, "fixed": 0, "unchanged": 10, "not_run": 0}
    paged = list(pages(server, "/compare?old=1&new=2&limit=8"))
    assert len(paged) == 9 and all(page["counts"] == whole["counts"] for page in paged)
    for name, count in whole["counts"].items():
        assert [failure for page in paged for failure in page[name]] == whole[name]
        assert len(whole[name]) == count


def test_suggestions_come_in_pages(server):
    names = [f"test_{i}" for i in range(5)]
    passes = "".join(f"t.py::{name} PASSED\n" for name in names) + "==== 5 passed in 1.00s ====\n"
    for commit in "abc":
        fields = f"job=unit&branch=main&commit={commit}"
        server.post(failing_log(*MESSAGES[:5]), fields)
        server.post(passes.encode(), fields + "&attempt=2")
    whole = server.get("/quarantines/suggestions")
    paged = list(pages(server, "/quarantines/suggestions?limit=2"))
    assert len(paged) == 3 and paged[-1]["counts"]["quarantine"] == 5
    for name in ("quarantine", "drafts"):
        assert [item for page in paged for item in page[name]] == whole[name]


def test_a_limit_bounds_the_variants_of_a_family(server):
    names = [f"test_heat[{i}]" for i in range(1200)]
    server.post(failing_log(*["OSError: busy"] * 1200, tests=names))
    whole = server.get("/tests/family?name=test_heat")["variants"]
    first, second = pages(server, "/tests/family?name=test_heat&limit=1", prefix="variant_")
    assert (len(whole), len(first["variants"]), first["variant_count"]) == (1200, 1000, 1200)
    assert first["variants"] + second["variants"] == whole
    assert server.get("/tests/family?name=test_heat&variant_limit=3")["variants"] == whole[:3]
    assert "of 1,200 variants" in faultline("history", "--server", server.url, "test_heat")


def test_the_answer_to_an_archive_stops_listing_failures(server):
    log = failing_log(*["OSError: busy"] * 1000)
    with tarfile.open("logs.tar", "w") as archive:
        for number in range(11):
            entry = tarfile.TarInfo(f"{number}.log")
            entry.size = len(log)
            archive.addfile(entry, io.BytesIO(log))
    runs = json.loads(server.request("POST", "/api/v1/runs", Path("logs.tar").read_bytes()).body)
    *first, last = runs["items"]
    assert [len(run["failures"]) for run in first] == [1000] * 10
    assert (len(last["failures"]), last["failure_count"]) == (1, 1000)
    assert len(server.get(f"/runs/{last['id']}?cursor={last['next']}")["failures"]) == 999

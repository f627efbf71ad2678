"""The overview, on real pytest output."""

import io
import itertools
import tarfile
import time

import pytest
from harness import failing_log
from pay_logs import pay

CARD = "ValueError: the card reader rejects every payment"
CASH = "ValueError: the cash reader rejects every payment"
OUTAGE = b"curl: (6) Could not resolve host: example.org\n"
HOUR = 3600
START = 1_740_000_000


def names(count):
    """Distinct words without digits, which clustering never masks."""
    letters = itertools.product("ghjklmnpqr", repeat=4)
    return ["ku" + "".join(word) for word in itertools.islice(letters, count)]


def trunk(server, commit, log, fields="job=unit", hours=1):
    at = START + commit * hours * HOUR
    return server.post(log, f"{fields}&branch=main&commit=c{commit}&started_at={at}")["id"]


def broken(server, query=""):
    return [cluster["title"] for cluster in server.get(f"/overview?{query}")["broken"]]


def every_page(server, path):
    items, cursor = [], ""
    while cursor is not None:
        page = server.get(f"{path}&cursor={cursor}")
        items += page["items"]
        cursor = page["next"]
    return items


def test_a_break_stays_until_a_real_pass(server):
    trunk(server, 0, pay())
    failed = trunk(server, 1, pay("card=fail"))
    assert server.get("/overview")["broken"][0]["in_latest_run"]
    cut = pay().split(b"test_pay.py")[0]
    no_results = [
        (OUTAGE, "&outcome=failed"),
        (pay("card=skip"), ""),
        (pay("card=skip", "-v"), ""),
        (cut, ""),
        (cut, "&outcome=passed"),
        (pay("", "-k", "not card"), ""),
        (b"only the docs changed\n", "&outcome=passed"),
    ]
    for commit, (log, fields) in enumerate(no_results, 2):
        trunk(server, commit, log, "job=unit" + fields)
        trunk(server, commit, pay(), "job=lint")
        trunk(server, commit, pay(), "job=unit&platform=windows")
        rows = {row["title"]: row for row in server.get("/overview")["broken"]}
        assert len(rows) == (2 if log == OUTAGE else 1), log
        row = rows[CARD]
        assert (row["run"], row["commit"], row["in_latest_run"]) == (failed, "c1", False)
    server.post(pay(), "job=unit&pr=7&commit=p1")
    assert broken(server) == [CARD]
    trunk(server, 20, pay())
    assert broken(server) == []


def test_a_break_ends_although_the_job_still_fails(server):
    trunk(server, 1, pay("card=fail"))
    trunk(server, 2, pay("cash=fail"))
    assert broken(server) == [CASH]
    trunk(server, 3, pay("cash=other"))
    assert broken(server) == ["OSError: the cash drawer is jammed shut"]


def test_a_run_that_stopped_early_is_compared_with_the_last_whole_one(server):
    trunk(server, 1, pay("voucher=skip"))
    trunk(server, 2, pay("cash=fail", "-x"))
    trunk(server, 3, pay("card=fail", "-x"))
    assert sorted(broken(server)) == [CARD, CASH]
    trunk(server, 4, pay("voucher=skip"))
    assert broken(server) == []


@pytest.mark.parametrize(
    ("bad", "good"),
    [("job=unit+1/2", "job=unit+2/2"), ("job=unit&file=1.log", "job=unit&file=2.log")],
)
def test_another_shards_pass_ends_nothing(server, bad, good):
    trunk(server, 1, pay("card=fail"), bad)
    trunk(server, 1, pay(), good)
    trunk(server, 2, pay(), good)
    assert broken(server) == [CARD]
    trunk(server, 2, pay("", "-q"), bad)
    assert broken(server) == []


def test_a_test_that_moves_to_another_shard_is_followed_there(server):
    trunk(server, 1, pay("card=fail"), "job=unit+1/2")
    trunk(server, 2, pay("", "-v"), "job=unit+3/3")
    assert broken(server) == []


def test_runs_without_a_result_are_counted(server):
    for shard in ("1/2", "2/2"):
        trunk(server, 1, pay(), f"job=unit+{shard}")
    trunk(server, 2, pay().split(b"test_pay.py")[0], "job=unit+2/2")
    overview = server.get("/overview")
    counts = [overview[f"trunk_runs{kind}"] for kind in ("", "_failed", "_unfinished", "_behind")]
    assert counts == [2, 0, 1, 1]


def test_a_skipped_test_stays_until_resolved_and_a_removed_one_for_a_week(server):
    for job in ("skips", "removes"):
        trunk(server, 1, pay("card=fail"), f"job={job}", hours=3)
    for commit in range(2, 70):
        trunk(server, commit, pay("card=skip"), "job=skips", hours=3)
        trunk(server, commit, pay("", "-k", "not card"), "job=removes", hours=3)
        if commit == 50:
            assert server.get("/overview")["broken"][0]["job_count"] == 2
    (row,) = server.get("/overview")["broken"]
    assert [job["name"] for job in row["jobs"]] == ["skips"]
    assert server.curl(f"/clusters/{row['id']}/decisions?action=resolve", "-XPOST")[0] == 201
    assert broken(server) == []


def test_a_row_names_only_what_is_broken_now(server):
    error = "OSError: the till is locked"
    trunk(server, 1, failing_log(error, tests=["test_old"]), "job=mended")
    trunk(server, 2, pay(), "job=mended")
    server.post(failing_log(error, tests=["test_change"]), "job=extra&pr=7&commit=p1")
    for job in ("unit", "integration"):
        trunk(server, 2, failing_log(error, tests=["test_now"]), f"job={job}")
    (problem,) = server.get("/overview")["problems"]
    (row,) = problem["first_clusters"]
    assert [job["name"] for job in row["jobs"]] == ["integration", "unit"]
    assert [test["name"] for test in row["tests"]] == ["t.py::test_now"]
    assert (problem["failures"], row["standing_failures"], row["failures"]) == (2, 2, 4)


def test_new_means_first_seen_within_the_period_to_the_second(server):
    noon = (int(time.time()) // (24 * HOUR) - 1) * 24 * HOUR + 12 * HOUR
    server.post(pay("card=fail"), f"job=unit&started_at={noon - 9 * HOUR}")
    server.post(pay("cash=fail"), f"job=unit&started_at={noon + HOUR}")
    server.post(pay("card=fail"), f"job=unit&started_at={noon + 2 * HOUR}")
    for query in (f"since={noon}", f"since={noon}&job=unit"):
        assert [row["title"] for row in server.get(f"/overview?{query}")["new"]] == [CASH]


def test_lists_are_whole_under_a_filter_and_over_pages(server):
    server.post(pay("card=fail"), f"job=rare&started_at={START}")
    log = failing_log(*(f"{name.title()}Error: the {name} has gone" for name in names(244)))
    trunk(server, 1, log)
    assert [row["title"] for row in server.get("/overview?job=rare")["new"]] == [CARD]
    for query, total in (("", 245), ("job=unit", 244)):
        for name in ("new", "largest"):
            rows = every_page(server, f"/overview/{name}?limit=100&{query}")
            assert len({row["id"] for row in rows}) == len(rows) == total
    problems = every_page(server, "/overview/problems?limit=100")
    assert sum(problem["failures"] for problem in problems) == 244


def test_a_count_that_is_bounded_says_so(server):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for number in range(1005):
            log = failing_log(f"OSError: the till at 0x7f{number:08x} is locked", tests=["test_a"])
            entry = tarfile.TarInfo(f"{number}.log")
            entry.size = len(log)
            tar.addfile(entry, io.BytesIO(log))
    server.post(archive.getvalue(), "job=unit")

    def figures(row):
        dated = sum(day["failures"] for day in row["days"])
        return row["failures"], row["failures_sampled"], dated, row["days_sampled"], row["sampled"]

    plain, filtered = server.get("/overview"), server.get("/overview?job=unit")
    assert (plain["largest_sampled"], filtered["largest_sampled"]) == (False, True)
    assert figures(plain["largest"][0]) == (1005, False, 100, True, True)
    assert figures(filtered["largest"][0]) == figures(filtered["new"][0])
    assert figures(filtered["largest"][0]) == (1000, True, 1000, True, True)
    for path in ("largest", "largest?job=unit", "new?job=unit"):
        assert figures(server.get(f"/overview/{path}")["items"][0]) == (
            1005,
            False,
            1005,
            False,
            False,
        )

from pathlib import Path

import pytest
from harness import GTEST, failures_by_test, output_of, triage

CONES = {f"All/Cones.FailsToMelt/{i}" for i in range(3)}
FAILED = CONES | {
    "Kiln.FailsByThrowing",
    "Kiln.FailsTwice",
    "KilnDeathTest.FailsToDie",
    "Door.FailsToClose",
    "Sizes/0.FailsToFit",
    "Sizes/1.FailsToFit",
}
CRASH = ["--gtest_also_run_disabled_tests", "--gtest_filter=Crash.*"]


@pytest.mark.parametrize(
    "option", ["--gtest_color=yes", "--gtest_brief=1", "--gtest_repeat=2", "--gtest_print_time=0"]
)
def test_every_style_gives_the_same_failures(option):
    report = triage(output_of(GTEST, option))
    failures = failures_by_test(report)
    assert set(failures) == FAILED
    assert len({failure["cluster"] for failure in failures.values()}) == 6
    assert report["cause"]["test"] in CONES
    assert "the kiln door is open" in failures["Kiln.FailsByThrowing"]["message"]
    assert failures["Kiln.FailsTwice"]["location"].endswith("failing_gtest.cpp:17")


def test_shards_add_up():
    shards = (output_of(GTEST, GTEST_TOTAL_SHARDS="2", GTEST_SHARD_INDEX=i) for i in "01")
    report = triage(b"".join(shards))
    assert report["reported"] == {"passed": 2, "failed": 9, "errors": 0, "skipped": 1}


def test_the_xml_report_gives_the_same_tests():
    output_of(GTEST, "--gtest_output=xml:report.xml")
    assert set(failures_by_test(triage(Path("report.xml").read_bytes()))) == FAILED


def test_a_crash_has_no_end_tag():
    report = triage(output_of(GTEST, *CRASH))
    assert (report["cause"]["test"], report["cause"]["kind"]) == ("Crash.DISABLED_Dies", "crash")
    assert not report["partial"], "it was the last test"
    shuffled = [*CRASH, "--gtest_filter=Crash.*:Kiln.*", "--gtest_shuffle"]
    logs = (output_of(GTEST, *shuffled, f"--gtest_random_seed={seed}") for seed in range(1, 50))
    (stop,) = triage(next(log for log in logs if log.count(b"[ RUN ") == 1))["early_stops"]
    assert (stop["planned"], stop["not_run"]) == (5, 4)


@pytest.mark.parametrize("options", ["--output-on-failure", "-V -j3"])
def test_ctest_counts_nothing_twice(options):
    Path("CTestTestfile.cmake").write_text(
        f'add_test(kiln "{GTEST}")\n'
        "add_test(fine true)\n"
        "add_test(script sh -c \"echo 'error: no clay'; exit 1\")\n"
        "add_test(slow sleep 60)\n"
        "set_tests_properties(slow PROPERTIES TIMEOUT 0.3)\n"
    )
    report = triage(output_of("ctest", *options.split()))
    failures = failures_by_test(report)
    assert set(failures) == FAILED | {"script", "slow"}
    assert failures["script"]["message"] == "error: no clay"
    assert failures["slow"]["kind"] == "timeout"
    assert report["reported"]["failed"] == 3

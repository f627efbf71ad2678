#include "trend/job_trends.h"

#include <gmock/gmock.h>

#include "tests/unit/trend/simulation.h"

namespace faultline {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Eight tests of about 1 to 8 seconds, which vary by 5%.
class JobTrendsTest : public testing::Test {
 protected:
  using Attempt = SimulatedJob::Attempt;

  /// `alter` may change what a test did at a commit.
  void simulate(std::size_t commits,
                const std::function<void(std::size_t test, std::size_t commit, Attempt&)>& alter,
                SimulatedJob::Printing printing = {}) {
    Chance chance(1);
    SimulatedJob job(8, printing);
    job.add_commits(commits, [&](std::size_t test, std::size_t commit) {
      Attempt attempt{1000 * static_cast<double>(test) * chance.factor(0.05)};
      alter(test, commit, attempt);
      return attempt;
    });
    trends = job.trends();
  }

  /// Each change as "test kind direction last_before..first_after", the latest first.
  std::vector<std::string> changes() const {
    std::vector<std::string> all;
    all.reserve(trends.changes.size());
    for (const auto& [change, last_before, first_after, test] : trends.changes) {
      all.push_back(std::to_string(test) + " " + std::string(name_of(change.kind)) +
                    (change.is_rise ? " rose " : " fell ") + std::to_string(last_before) + ".." +
                    std::to_string(first_after) + (change.is_undone ? " undone" : ""));
    }
    return all;
  }

  const TrendChange& only_change() const {
    EXPECT_EQ(trends.changes.size(), 1);
    return trends.changes.at(0).change;
  }

  JobTrends trends;
};

TEST_F(JobTrendsTest, AJumpIsPlacedAtItsCommitOnceItHasLasted) {
  const auto jump = [](auto test, auto commit, Attempt& attempt) {
    if (test == 2 && commit >= 100) attempt.milliseconds *= 2;
  };
  simulate(109, jump);
  EXPECT_THAT(changes(), IsEmpty());
  simulate(110, jump);
  EXPECT_THAT(changes(), ElementsAre("2 duration rose 99..100"));
  EXPECT_NEAR(static_cast<double>(only_change().before.level), 2000, 100);
  EXPECT_NEAR(static_cast<double>(only_change().after.level), 4000, 200);
  EXPECT_NEAR(static_cast<double>(only_change().job_percent.value()), 100, 5);
}

TEST_F(JobTrendsTest, ASlowdownIsUndoneOnlyIfTheTestIsFastAgain) {
  simulate(150, [](auto test, auto commit, Attempt& attempt) {
    if (test == 1 && commit >= 60 && commit < 120) attempt.milliseconds *= 3;
    if (test == 2 && commit >= 50) attempt.milliseconds *= commit < 110 ? 10 : 3;
  });
  EXPECT_THAT(changes(), ElementsAre("1 duration fell 119..120", "2 duration fell 109..110",
                                     "1 duration rose 59..60 undone", "2 duration rose 49..50"));
}

TEST_F(JobTrendsTest, ASlopeIsOneGradualChangeAndBlamesNoCommit) {
  simulate(300, [](auto test, auto commit, Attempt& attempt) {
    if (test == 1) attempt.milliseconds *= std::pow(2, static_cast<double>(commit) / 300);
  });
  EXPECT_TRUE(only_change().is_gradual);
  EXPECT_GT(trends.changes[0].first_after - trends.changes[0].last_before, 150);
}

TEST_F(JobTrendsTest, SmallChangesAndOutliersAreNotReported) {
  simulate(200, [](auto test, auto commit, Attempt& attempt) {
    if (test == 1 && commit >= 100) attempt.milliseconds *= 1.1;
    if (test == 2) attempt.milliseconds = commit >= 100 ? 40 : 4;
    if (test == 3 && commit >= 100 && commit % 5 == 0) attempt.milliseconds *= 1000;
  });
  EXPECT_THAT(changes(), IsEmpty());
}

TEST_F(JobTrendsTest, RoundingAloneMakesNoChange) {
  simulate(200,
           [](auto test, auto commit, Attempt& attempt) {
             if (test == 1) attempt.milliseconds = commit >= 100 ? 1510 : 1490;
             if (test == 2) attempt.milliseconds = commit >= 120 ? 4000 : 100;
           },
           {.resolution_ms = 1000});
  EXPECT_THAT(changes(), ElementsAre("2 duration rose 119..120"));
}

TEST_F(JobTrendsTest, AnotherMachineIsOneChangeOfTheJob) {
  for (const double factor : {2.0, 0.5}) {
    simulate(200, [&](auto test, auto commit, Attempt& attempt) {
      // Test 1 only waits, and test 2 depends on the machine more than the others.
      if (test > 1 && commit >= 100) attempt.milliseconds *= std::pow(factor, test == 2 ? 1.6 : 1);
    });
    EXPECT_THAT(changes(), ElementsAre(factor > 1 ? "0 job rose 99..100" : "0 job fell 99..100"));
    EXPECT_NEAR(static_cast<double>(only_change().job_percent.value()), 100 * factor, 10 * factor);
  }
}

TEST_F(JobTrendsTest, ATestIsStillFoundWhenTheMachineChangedAtAnotherTime) {
  simulate(200, [](auto test, auto commit, Attempt& attempt) {
    if (commit >= 60) attempt.milliseconds *= 2;
    if (test == 3 && commit >= 150) attempt.milliseconds *= 2;
  });
  EXPECT_THAT(changes(), ElementsAre("3 duration rose 149..150", "0 job rose 59..60"));
}

TEST_F(JobTrendsTest, ATestThatEntersTheListOfTheSlowestHadAtMostTheLastOnesDuration) {
  for (const bool is_verbose : {true, false}) {
    simulate(100,
             [](auto test, auto commit, Attempt& attempt) {
               if (test == 1 && commit >= 70) attempt.milliseconds = 20'000;
             },
             {.resolution_ms = 10, .timed = 3, .is_verbose = is_verbose});
    EXPECT_THAT(changes(), ElementsAre("1 duration rose 69..70"));
    EXPECT_TRUE(only_change().before.is_bound);
    EXPECT_NEAR(static_cast<double>(only_change().before.level), 6000, 300);
    EXPECT_EQ(only_change().before.inferred, is_verbose ? 0 : 70);
  }
}

TEST_F(JobTrendsTest, ATestThatOthersPushOffTheListHasNotChanged) {
  simulate(100,
           [](auto test, auto commit, Attempt& attempt) {
             if (test <= 3 && commit < 50) attempt.outcome = TrendOutcome::skipped;
             if (test <= 3) attempt.milliseconds *= 50;
           },
           {.resolution_ms = 10, .timed = 3, .is_verbose = false});
  // Nor have the three, which are new.
  EXPECT_THAT(changes(), IsEmpty());
  EXPECT_THAT(trends.slowest, ElementsAre(testing::Field(&RecentDuration::test, 3),
                                          testing::Field(&RecentDuration::test, 2),
                                          testing::Field(&RecentDuration::test, 1)));
}

TEST_F(JobTrendsTest, ARenamedTestHasNotChanged) {
  simulate(100,
           [](auto test, auto commit, Attempt& attempt) {
             if (test <= 2) attempt.milliseconds = 20'000;
             if (test == (commit < 70 ? 2 : 1)) attempt.outcome = TrendOutcome::skipped;
           },
           {.resolution_ms = 10, .timed = 3, .is_verbose = false});
  EXPECT_THAT(changes(), IsEmpty());
}

TEST_F(JobTrendsTest, ARemovedTestIsNotListed) {
  simulate(200, [](auto test, auto commit, Attempt& attempt) {
    if (test == 8 && commit >= 100) attempt.milliseconds *= 2;
    if (test == 8 && commit >= 170) attempt.outcome = TrendOutcome::skipped;
  });
  EXPECT_THAT(changes(), IsEmpty());
  EXPECT_EQ(trends.slowest.at(0).test, 7);
}

TEST_F(JobTrendsTest, FlakesThatBeginAreCountedWithoutTheCommitsThatWereBroken) {
  for (const bool is_verbose : {true, false}) {
    simulate(140,
             [](auto test, auto commit, Attempt& attempt) {
               if (test == 1 && commit >= 20 && commit < 50) attempt.outcome = TrendOutcome::failed;
               if (test == 1 && commit >= 100 && commit % 2 == 0) {
                 attempt.outcome = TrendOutcome::flaked;
               }
             },
             {.timed = 0, .is_verbose = is_verbose});
    EXPECT_THAT(changes(), ElementsAre("1 flakes rose 95..100"));
    EXPECT_EQ(only_change().before.commits, 70);
    EXPECT_EQ(only_change().after.level, 20);
    EXPECT_EQ(only_change().after.inferred, is_verbose ? 0 : 20);
  }
}

TEST_F(JobTrendsTest, BreakageAnOutageRetriesAndANewTestAreNoChangeInFlakes) {
  simulate(300,
           [](auto test, auto commit, Attempt& attempt) {
             using enum TrendOutcome;
             if (test == 1 && commit >= 200) attempt.outcome = failed;
             if (test == 2 && commit >= 285 && commit < 291) attempt.outcome = flaked;
             if (test == 3 && commit % 3 == 0) {
               attempt.outcome = commit < 200 ? failed_like_flake : flaked;
             }
             if (test == 4 && commit < 200) attempt.outcome = skipped;
             if (test == 4 && commit >= 200 && commit % 3 == 0) attempt.outcome = flaked;
           },
           {.timed = 0, .is_verbose = false});
  EXPECT_THAT(changes(), IsEmpty());
}

TEST(ChangeSimulation, SteadyNoiseRaisesAFalseAlarmInUnderOnePercentOfTests) {
  constexpr std::size_t jobs = 2;
  std::uint64_t seed = 0;
  std::size_t alarms = 0;
  for (const Scenario& scenario : steady_scenarios()) {
    for (std::size_t job = 0; job < jobs; ++job) alarms += count_false_alarms(scenario, 40, ++seed);
  }
  EXPECT_LT(100 * alarms, seed * simulated_tests);
}

TEST(ChangeSimulation, DurationsThatWanderHaveNotChanged) {
  EXPECT_LE(count_false_alarms({.noise = 0.3, .carry_over = 0.7}, 100, 1), 1);
}

TEST(ChangeSimulation, APlantedChangeIsFoundSoon) {
  const Scenario untimed{.printing = {.timed = 0}};
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const Detection slower = detect({}, {.commit = 100, .duration_factor = 2}, seed).value();
    EXPECT_LE(slower.delay, 12);
    EXPECT_TRUE(slower.is_in_range);
    EXPECT_LE(detect(untimed, {.commit = 100, .added_flake_rate = 0.5}, seed).value().delay, 30);
  }
}

}  // namespace
}  // namespace faultline

// Large runs are stored and removed in slices. These tests end a slice after every step, and look
// at what a reader sees and at what a kill would leave.
#include "store/db/slices.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "faultline/error.h"
#include "service/ingest/bundle_writer.h"
#include "store/admin/maintenance.h"
#include "store/admin/purge.h"
#include "store/db/hidden_run_filter.h"
#include "store/runs/runs.h"
#include "tests/support/api.h"
#include "tests/support/faulty_disk.h"

namespace faultline {
namespace {

class SliceAfterEveryStep final : public Slices {
 public:
  SliceAfterEveryStep(Store& store, Purpose purpose, std::function<void()> between)
      : Slices(store, purpose), between_(std::move(between)) {}

  std::size_t rows() const override { return 8; }
  void pause() override {
    read([this](Connection& /*database*/) { between_(); });
  }

 private:
  std::function<void()> between_;
};

std::vector<std::string> rows_as_text(Connection& database,
                                      std::initializer_list<std::string_view> queries) {
  std::vector<std::string> lines;
  for (const std::string_view sql : queries) {
    for (Rows row = database.query(sql); row.next();) lines.push_back(row.text());
  }
  std::ranges::sort(lines);
  return lines;
}

/// What a reader sees, without the ids of rows, which depend on the order of writes.
std::vector<std::string> visible_rows(Connection& database) {
  return rows_as_text(
      database,
      {"SELECT format('run %s, part %d', file, part_of NOT NULL) FROM runs INDEXED BY runs_by_time",
       "SELECT format('%d runs with results', count(DISTINCT run_id)) FROM results",
       "SELECT format('%d frames', count(*)) FROM log_frames",
       "SELECT 'commit ' || sha FROM commits", "SELECT 'test ' || name FROM tests",
       "SELECT format('flake %d', ordinal) FROM flakes",
       R"(SELECT format('failure %s %d %s', test, counted, m.text)
          FROM failures f INDEXED BY failures_by_message JOIN messages m ON m.id = f.message_id)",
       "SELECT format('cluster %s %d', title, failures) FROM clusters WHERE failures != 0",
       R"(SELECT format('day %d %d', day, sum(failures)) FROM daily_counts
          GROUP BY day HAVING sum(failures) != 0)"});
}

/// The same with the rows that no reader can tell from those of a hidden run.
std::vector<std::string> all_rows(Connection& database) {
  std::vector<std::string> lines = visible_rows(database);
  for (std::string& line :
       rows_as_text(database, {"SELECT 'message ' || text FROM messages",
                               "SELECT 'signature ' || text FROM signatures",
                               "SELECT format('%d clusters', count(*)) FROM clusters",
                               "SELECT format('%d indexed', count(*)) FROM test_search('test')",
                               "SELECT format('%d hidden', count(*)) FROM hidden_runs"})) {
    lines.push_back(std::move(line));
  }
  return lines;
}

/// Tests from `first` on that fail in three ways, each with a message of its own, or else pass.
std::string numbered_tests_log(int first, int count, bool do_fail = true) {
  std::vector<std::string> results;
  results.reserve(count);
  for (int i = first; i < first + count; ++i) {
    const std::array messages{fmt::format("OSError: port {} is busy", 9999 - i),
                              fmt::format("TimeoutError: no answer after {}.5 seconds", i),
                              fmt::format("OSError: cannot open /tmp/run-{}/a.db now", i)};
    results.push_back(fmt::format("test_{}{}", i, do_fail ? " - " + messages.at(i % 3) : ""));
  }
  return pytest_log(results);
}

/// A database that is written without a Service, so that a test decides where slices end.
class SlicedDatabase {
 public:
  using Between = std::function<void()>;

  explicit SlicedDatabase(std::filesystem::path file) : file_(std::move(file)) {}

  Store& store() { return store_; }
  std::vector<std::string> visible() { return visible_rows(*store_.read()); }
  std::vector<std::string> all() { return all_rows(*store_.read()); }

  Bundle bundle_of(std::initializer_list<std::pair<std::string, RunFields>> logs) {
    Bundler bundler(rules_, {}, store_.directory());
    for (auto [text, fields] : logs) {
      const File file = File::temporary(store_.directory());
      file.write_at(0, text);
      if (!fields.started_at) fields.set("started_at", "2025-03-01");
      bundler.add(file.descriptor(), fields);
    }
    return std::move(bundler).finish();
  }

  /// Returns false if the log has to wait.
  bool store_at_once(const std::string& log, const RunFields& fields = {}) {
    const Bundle bundle = bundle_of({{log, fields}});
    bool is_stored = false;
    store_.write([&](Connection& database) {
      is_stored = write_bundle(database, bundle, clusterer_.signing()).has_value();
    });
    return is_stored;
  }

  void store_in_slices(const Bundle& bundle, const Between& between) {
    SliceAfterEveryStep slices(store_, Slices::Purpose::add, between);
    write_bundle(slices, bundle, clusterer_.signing());
    slices.finish();
  }

  void remove_in_slices(const std::function<void(Slices&)>& hide, const Between& between) {
    SliceAfterEveryStep slices(store_, Slices::Purpose::remove, between);
    hide(slices);
    purge_hidden_runs(slices);
    slices.finish();
  }

  /// Returns all rows after a restart, if the process were killed now.
  std::vector<std::string> all_after_a_kill() const {
    const std::string copy = file_.string() + ".killed";
    for (const std::string suffix : {"", "-wal"}) {
      std::filesystem::copy_file(file_.string() + suffix, copy + suffix,
                                 std::filesystem::copy_options::overwrite_existing);
    }
    Service restarted(copy, Store::Access::write);
    EXPECT_THAT(examine(*restarted.read()).faults, IsEmpty());
    return all_rows(*restarted.read());
  }

 private:
  std::filesystem::path file_;
  Store store_{file_, Store::Access::write};
  Rules rules_;
  IncrementalClusterer clusterer_{store_, rules_};
};

class Slicing : public ApiTest {
 protected:
  void TearDown() override { EXPECT_THAT(examine(*sliced.store().read()).faults, IsEmpty()); }

  void store_in_both(const std::string& log, const RunFields& fields = {}) {
    ASSERT_TRUE(sliced.store_at_once(log, fields));
    ASSERT_TRUE(plain.store_at_once(log, fields));
  }

  SlicedDatabase sliced{folder() / "sliced.db"};
  /// This one gets the same runs, each in one transaction.
  SlicedDatabase plain{folder() / "plain.db"};
  const RunFields first_try{.job = "unit", .commit = "c1", .attempt = 1};
  const RunFields second_try{.job = "unit", .commit = "c1", .attempt = 2};
};

TEST_F(Slicing, AnArchiveIsInvisibleUntilItIsWholeAndAKillLeavesNothingOfIt) {
  store_in_both(numbered_tests_log(0, 2), first_try);
  const auto visible_before = sliced.visible();
  const auto all_before = sliced.all();
  const std::string passes = numbered_tests_log(0, 20, /*do_fail=*/false);
  const std::string fails = numbered_tests_log(1, 30);
  const std::string repeats = "again\n" + numbered_tests_log(25, 10);
  const RunFields later{.job = "unit", .commit = "c2"};
  int slices = 0;
  sliced.store_in_slices(sliced.bundle_of({{passes, second_try}, {fails, later}, {repeats, later}}),
                         [&] {
                           SCOPED_TRACE(++slices);
                           EXPECT_EQ(sliced.visible(), visible_before);
                           EXPECT_THAT(examine(*sliced.store().read()).faults, IsEmpty());
                           if (slices % 2 == 0) {
                             EXPECT_EQ(sliced.all_after_a_kill(), all_before);
                           }
                         });
  EXPECT_GT(slices, 30);

  plain.store_at_once(passes, second_try);
  plain.store_at_once(fails, later);
  plain.store_at_once(repeats, later);
  EXPECT_EQ(sliced.all(), plain.all());
  EXPECT_THAT(sliced.all(), testing::IsSupersetOf({"flake 0", "flake 1", "run , part 1"}));
}

TEST_F(Slicing, AnErasedRunVanishesAtOnceAndAKillDoesNotKeepItsText) {
  store_in_both(numbered_tests_log(0, 2));
  sliced.store_at_once(numbered_tests_log(1, 40), first_try);
  const auto visible_before = sliced.visible();
  const auto all_before = sliced.all();
  // The title of a cluster that other runs share changes only when the message has gone.
  const auto without_titles = [](std::vector<std::string> lines) {
    std::erase_if(lines, [](const std::string& line) { return line.starts_with("cluster "); });
    return lines;
  };
  int hidden_slices = 0;
  sliced.remove_in_slices([](Slices& slices) { hide_erased_run(slices, 2); },
                          [&] {
                            const bool is_gone = !has_run(*sliced.store().read(), 2);
                            hidden_slices += is_gone ? 1 : 0;
                            EXPECT_EQ(without_titles(sliced.visible()),
                                      without_titles(is_gone ? plain.visible() : visible_before));
                            EXPECT_THAT(examine(*sliced.store().read()).faults, IsEmpty());
                            EXPECT_EQ(sliced.all_after_a_kill(),
                                      is_gone ? plain.all() : all_before);
                          });
  EXPECT_GT(hidden_slices, 10);
  EXPECT_EQ(sliced.all(), plain.all());
}

TEST_F(Slicing, AnExpiredRunKeepsItsCountsThroughout) {
  sliced.store_at_once(numbered_tests_log(0, 30));
  const auto expect_only_counts = [&] {
    EXPECT_THAT(sliced.visible(),
                ElementsAre("0 frames", "0 runs with results", testing::EndsWith(" 10"),
                            testing::EndsWith(" 10"), testing::EndsWith(" 10"), "day 20148 30"));
  };
  sliced.remove_in_slices([](Slices& slices) { hide_expired_run(slices.database(), 1); },
                          expect_only_counts);
  expect_only_counts();
  EXPECT_EQ((*sliced.store().read()).integer("SELECT count(*) FROM messages"), 3);
}

TEST_F(Slicing, SmallUploadsMayShareTestsAndMessagesWithAHiddenRun) {
  int uploads = 0;
  const auto upload = [&] {
    ++uploads;
    store_in_both(numbered_tests_log(uploads * 7 % 90, 1), {.file = std::to_string(uploads)});
  };
  const std::string large = numbered_tests_log(0, 60);
  sliced.store_in_slices(sliced.bundle_of({{large, {}}}), [&] {
    upload();
    EXPECT_THAT(examine(*sliced.store().read()).faults, IsEmpty());
  });
  sliced.remove_in_slices([](Slices& slices) { hide_erased_run(slices, 1); }, upload);
  EXPECT_EQ(sliced.all(), plain.all());
}

TEST_F(Slicing, AnUploadWaitsOnlyForItsOwnJobAtItsOwnCommit) {
  const std::string large = numbered_tests_log(0, 9);
  const std::string small = numbered_tests_log(0, 1);
  sliced.store_in_slices(sliced.bundle_of({{large, first_try}}), [&] {
    EXPECT_FALSE(sliced.store_at_once(small, second_try));
    EXPECT_TRUE(sliced.store_at_once(small, {.job = "lint", .commit = "c1"}));
  });
  sliced.store_in_slices(sliced.bundle_of({{large, {}}}),
                         [&] { EXPECT_FALSE(sliced.store_at_once(large)); });
}

TEST_F(Slicing, AnAbandonedRunLeavesTheHistoryOfExpiredOnes) {
  const std::string log = numbered_tests_log(0, 12);
  sliced.store_at_once(log);
  sliced.remove_in_slices([](Slices& slices) { hide_expired_run(slices.database(), 1); }, [] {});
  // A title that came from an expired message may give way to that of the cluster's kept example.
  const auto without_titles = [](std::vector<std::string> rows) {
    std::erase_if(rows, [](const std::string& row) { return row.starts_with("cluster "); });
    return rows;
  };
  const auto before = without_titles(sliced.all());
  sliced.store_in_slices(sliced.bundle_of({{log, {}}}),
                         [&] { EXPECT_EQ(without_titles(sliced.all_after_a_kill()), before); });
}

TEST_F(Slicing, AnotherPartTakesOverTheCountsAlsoAfterAKill) {
  sliced.store_at_once("first\n" + numbered_tests_log(0, 20), first_try);
  store_in_both(numbered_tests_log(0, 20), first_try);
  sliced.remove_in_slices([](Slices& slices) { hide_erased_run(slices, 1); },
                          [&] {
                            if (has_run(*sliced.store().read(), 1)) return;
                            EXPECT_EQ(sliced.all_after_a_kill(), plain.all());
                          });
}

using LargeRuns = ApiTest;

TEST_F(LargeRuns, AFailedWriteLeavesNothingAndTheUploadCanBeRepeated) {
  const std::string log = numbered_tests_log(0, 2600);
  const std::filesystem::path file = folder() / "faulty.db";
  const File upload = File::temporary(folder());
  upload.write_at(0, log);
  FaultyDisk disk;
  Service faulty(file, Store::Access::write);
  const auto before = all_rows(*faulty.read());
  // The fault comes once a slice is committed, so that its rows have to be removed again.
  disk.before_operation = [&, has_failed = false]() mutable {
    if (has_failed || !has_hidden_runs(*faulty.read())) return SQLITE_OK;
    has_failed = true;
    return SQLITE_IOERR;
  };
  EXPECT_THROW(faulty.ingest(upload.descriptor(), {}), Error);
  EXPECT_EQ(all_rows(*faulty.read()), before);

  disk.before_operation = [] { return SQLITE_OK; };
  upload.rewind();
  const RowId run = faulty.ingest(upload.descriptor(), {}).runs.at(0).run;
  disk.cut_power(folder() / "cut", [] { return false; });
  Service restarted(folder() / "cut/faulty.db", Store::Access::write);
  EXPECT_EQ(load_run(*restarted.read(), run).failure_count, 2600);
  EXPECT_THAT(examine(*restarted.read()).faults, IsEmpty());
}

TEST_F(LargeRuns, AnErasedNameLeavesNoTrigramBehind) {
  post_log(numbered_tests_log(0, 5));
  post_log(pytest_log({"test_xqz"}));
  const auto count_blocks_with_trigram = [&] {
    return (*service().read())
        .integer("SELECT count(*) FROM test_search_data WHERE instr(block, ?)", {Blob{"xqz"}});
  };
  ASSERT_GT(count_blocks_with_trigram(), 0);
  call("DELETE", "/runs/2");
  EXPECT_EQ(count_blocks_with_trigram(), 0);
}

}  // namespace
}  // namespace faultline

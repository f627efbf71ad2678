#include "store/runs/failure_writer.h"

#include <map>
#include <unordered_set>
#include <vector>

#include "store/db/row_batch.h"
#include "store/runs/message_writer.h"
#include "store/runs/results.h"
#include "store/runs/test_writer.h"

namespace faultline {
namespace {

/// Returns the tests whose failures earlier runs of the same try have already counted.
std::unordered_set<RowId> tests_counted_before(Connection& database, const RunKey& run) {
  std::unordered_set<RowId> tests;
  if (!run.part_of) return tests;
  constexpr std::string_view sql = R"(
      SELECT f.test_id
      FROM runs first
      CROSS JOIN runs other ON other.commit_id = first.commit_id AND other.job = first.job
      CROSS JOIN failures f ON f.run_id = other.id
      WHERE first.id = ?1 AND coalesce(other.part_of, other.id) = ?1 AND other.id < ?2
        AND f.test_id AND f.basis_id)";
  for (Rows row = database.query(sql, {run.part_of, run.id}); row.next();) {
    tests.insert(row.integer());
  }
  return tests;
}

class FailureWriter {
 public:
  FailureWriter(Steps& steps, const RunKey& run, const LogReport& report, const Signing& signing)
      : steps_(steps),
        database_(steps.database()),
        run_(run),
        report_(report),
        messages_(steps, run.project, signing) {}

  void write(std::span<const Signature> signatures) {
    messages_.write(report_.failures, signatures);
    write_tests_and_results();
    counted_before_ = tests_counted_before(database_, run_);
    steps_.for_each_range(report_.failures.size(),
                          [&](std::size_t begin, std::size_t end) { write_failures(begin, end); });
    update_clusters();
  }

 private:
  struct Counts {
    std::int64_t failures = 0;
    std::int64_t inferred = 0;

    void add(const Failure& failure) {
      ++failures;
      inferred += failure.inferred ? 1 : 0;
    }
  };

  void write_tests_and_results() {
    std::vector<std::string_view> names;
    names.reserve(report_.failures.size() + report_.results.size());
    for (const Failure& failure : report_.failures) {
      if (!failure.test.empty()) names.emplace_back(failure.test);
    }
    for (const TestResult& result : report_.results) names.emplace_back(result.name);
    const std::vector<RowId> ids = intern_tests(steps_, run_.project.id, names);

    auto next = ids.begin();
    std::vector<StoredResult> results;
    results.reserve(ids.size());
    tests_.reserve(report_.failures.size());
    for (const Failure& failure : report_.failures) {
      tests_.push_back(failure.test.empty() ? std::nullopt : std::optional(*next++));
      if (tests_.back()) results.push_back({*tests_.back(), TestStatus::failed});
    }
    for (const TestResult& result : report_.results) {
      results.push_back({*next++, result.status, result.duration});
    }
    write_results(database_, run_.id, run_.at, std::move(results));
    steps_.pause();
  }

  /// The failures and their daily counts go in one step, since readers and `purge_hidden_runs` work
  /// out a hidden run's share of the counts from its failures.
  void write_failures(std::size_t begin, std::size_t end) {
    std::map<RowId, Counts> by_message;
    RowBatch failures(database_, "failures");
    for (std::size_t i = begin; i < end; ++i) {
      const Failure& failure = report_.failures[i];
      const std::optional<MessageWriter::Row> basis = messages_.basis_of(i);
      const bool counted = !tests_[i] || !counted_before_.contains(*tests_[i]);
      if (basis && counted) {
        by_message[basis->id].add(failure);
        by_cluster_[basis->cluster].add(failure);
      }
      failures.add({{"run_id", run_.id},
                    {"ordinal", i},
                    {"test_id", tests_[i]},
                    {"test", failure.test},
                    {"message_id", messages_.message_of(i)},
                    {"basis_id", basis ? std::optional(basis->id) : std::nullopt},
                    {"inferred", failure.inferred},
                    {"counted", counted},
                    {"kind", name_of(failure.kind)},
                    {"line", failure.line},
                    {"step", failure.step},
                    {"rerun", failure.rerun},
                    {"hint", failure.hint},
                    {"duration_ms", failure.duration},
                    {"confidence", name_of(failure.confidence)},
                    {"flaky", failure.flaky},
                    {"tolerated", failure.tolerated}});
    }
    failures.flush();

    RowBatch counts(database_, "daily_counts", R"(
      ON CONFLICT DO UPDATE SET
        failures = failures + excluded.failures, inferred = inferred + excluded.inferred)");
    for (const auto& [message, count] : by_message) {
      counts.add({{"message_id", message},
                  {"day", day_number(run_.at)},
                  {"failures", count.failures},
                  {"inferred", count.inferred}});
    }
    counts.flush();
  }

  void update_clusters() {
    for (const auto& [cluster, title] : messages_.titles()) by_cluster_.try_emplace(cluster);
    auto next = by_cluster_.begin();
    steps_.for_each_range(by_cluster_.size(), [&](std::size_t begin, std::size_t end) {
      for (; begin < end; ++begin, ++next) update_cluster(next->first, next->second);
    });
  }

  void update_cluster(RowId cluster, Counts added) {
    if (steps_.is_sliced()) {
      database_.execute(R"(
      INSERT INTO hidden_sizes VALUES (?1, ?2, ?3, (SELECT title FROM clusters WHERE id = ?1))
      ON CONFLICT DO UPDATE SET failures = failures + ?2, inferred = inferred + ?3)",
                        {cluster, added.failures, added.inferred});
    }
    database_.execute(
        "UPDATE clusters SET failures = failures + ?, inferred = inferred + ? WHERE id = ?",
        {added.failures, added.inferred, cluster});
    const auto title = messages_.titles().find(cluster);
    if (title == messages_.titles().end()) return;
    database_.execute(R"(
      UPDATE clusters SET title_is_cut = ?2, title = ?3
      WHERE id = ?1 AND (title = '' OR (?2, ?3) < (title_is_cut, title)))",
                      {cluster, title->second.is_cut, title->second.text});
  }

  Steps& steps_;
  Connection& database_;
  const RunKey& run_;
  const LogReport& report_;
  MessageWriter messages_;
  /// The test of each failure.
  std::vector<std::optional<RowId>> tests_;
  std::unordered_set<RowId> counted_before_;
  std::map<RowId, Counts> by_cluster_;
};

}  // namespace

void write_failures_and_results(Steps& steps, const RunKey& run, const LogReport& report,
                                std::span<const Signature> signatures, const Signing& signing) {
  FailureWriter(steps, run, report, signing).write(signatures);
}

}  // namespace faultline

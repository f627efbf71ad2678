#include "store/history/inferred_passes.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <iterator>

#include "base/pattern.h"
#include "model/policy.h"
#include "store/history/evidence.h"

namespace faultline {
namespace {

/// "unit (*)" for the job "Unit (Linux)" on the platform "linux", and for "unit (windows-latest)"
/// on any.
std::string name_without_platform(std::string_view job, std::string_view platform) {
  // A version has two digits or more, which tells it from a shard's number.
  static const Pattern system(
      R"((?:\*|\b(?:ubuntu|linux|windows|macos)\b)(?:-latest|-\d\d[\d.]*)?)");
  std::string name = to_lower(job);
  if (!platform.empty()) name = replace_all(name, to_lower(platform), "*");
  system.replace(name, "*");
  return name;
}

/// The condition on the runs `r` that `RunTotals::is_whole` stands for.
std::string whole_run_condition() {
  return concat({"(r.outcome != 'unknown' AND r.passed IS NOT NULL AND NOT ", is_partial_run, ")"});
}

enum class Neighbour : std::uint8_t { previous, next };

/// Whether the shard ran fewer tests than `run` in its neighbouring whole run of the same branch or
/// pull request, at another commit.
bool neighbour_ran_fewer(Connection& database, const RunTotals& run, Neighbour neighbour) {
  const bool is_next = neighbour == Neighbour::next;
  const std::string sql =
      fmt::format(R"(
      SELECT r.passed + r.failed + r.errors
      FROM runs own CROSS JOIN runs r INDEXED BY runs_by_project ON r.project_id = own.project_id
      WHERE own.id = ?1 AND r.at BETWEEN ?2 AND ?3 AND (r.at, r.id) {0} (own.at, own.id)
        AND r.job_id = own.job_id AND r.job = own.job AND r.branch = own.branch AND r.pr IS own.pr
        AND coalesce(r.commit_id != own.commit_id, 1) AND r.part_of IS NULL
        AND (own.job != '' OR r.formats = own.formats) AND {2}
      ORDER BY r.at {1}, r.id {1} LIMIT 1)",
                  is_next ? ">" : "<", is_next ? "ASC" : "DESC", whole_run_condition());
  const auto [at, id] = run.position;
  const Time from = is_next ? at : at - Policy::retirement;
  const Time to = is_next ? at + Policy::retirement : at;
  const auto tests = database.integer(sql, {id, from, to});
  return tests && std::cmp_less(*tests, run.fewest_tests);
}

/// Runs that name no job may be of any suite, so they are compared only if they have the same
/// tools.
bool may_be_same_suite(const RunTotals& run, const RunTotals& failed) {
  if (run.shard != failed.shard) return false;
  if (!run.shard.empty()) return true;
  const std::vector<std::string_view> known = split(failed.formats, " ");
  return std::ranges::all_of(split(run.formats, " "), [&](std::string_view format) {
    return std::ranges::find(known, format) != known.end();
  });
}

}  // namespace

RunTotals load_run_totals(Connection& database, RowId run) {
  static const std::string sql = fmt::format(R"(
      SELECT r.job, r.platform, r.at, r.job_id, r.commit_id, r.formats, r.passed,
        r.passed + r.failed, r.passed + r.failed + r.errors, {}
      FROM runs r WHERE r.id = ?)",
                                             whole_run_condition());
  Rows row = database.query(sql, {run});
  row.next();
  const std::string job = row.text();
  const std::string platform = row.text();
  return {.position = {row.time(), run},
          .job = row.integer(),
          .commit = row.integer(),
          .shard = name_without_platform(job, platform),
          .formats = row.text(),
          .passed = row.unsigned_integer(),
          .fewest_tests = row.unsigned_integer(),
          .most_tests = row.unsigned_integer(),
          .is_whole = row.flag()};
}

bool names_its_passes(Connection& database, const RunTotals& run) {
  constexpr std::string_view sql =
      "SELECT passed FROM results INDEXED BY results_by_run WHERE run_id = ?";
  std::uint64_t named = 0;
  for (Rows row = database.query(sql, {run.position.second});
       2 * named < run.passed && row.next();) {
    for (const char byte : row.bytes()) named += std::popcount(static_cast<unsigned char>(byte));
  }
  return 2 * named >= run.passed;
}

PassInference::PassInference(Connection& database, std::span<const RowId> tests)
    : database_(database) {
  for (const RowId test : tests) {
    for (Rows row = database.query("SELECT run_id FROM failures WHERE test_id = ?", {test});
         row.next();) {
      failed_runs_.insert(row.integer());
    }
  }
  for (const RowId run : failed_runs_) {
    const RunTotals totals = load_run_totals(database, run);
    failures_by_job_[totals.job].runs.push_back(totals);
  }
  for (auto& [job, failed] : failures_by_job_) {
    std::ranges::sort(failed.runs, {}, &RunTotals::position);
    failed.may_have_been_added =
        neighbour_ran_fewer(database, failed.runs.front(), Neighbour::previous);
    failed.may_have_been_removed =
        neighbour_ran_fewer(database, failed.runs.back(), Neighbour::next);
    compared_job_.emplace(job, job);
  }
  add_other_platforms();
}

void PassInference::add_other_platforms() {
  constexpr std::string_view sql = R"(
      SELECT own.key, own.platform, other.key, other.platform, other.id
      FROM jobs own CROSS JOIN jobs other ON other.project_id = own.project_id
      WHERE own.id = ? AND other.id != own.id)";
  for (const auto& [job, failed] : failures_by_job_) {
    for (Rows row = database_.query(sql, {job}); row.next();) {
      const std::string own_key = row.text();
      const std::string own_name = name_without_platform(own_key, row.bytes());
      const std::string other_key = row.text();
      const std::string other_name = name_without_platform(other_key, row.bytes());
      if (own_name == other_name) compared_job_.emplace(row.integer(), job);
    }
  }
}

std::vector<RowId> PassInference::jobs() const {
  std::vector<RowId> jobs;
  jobs.reserve(compared_job_.size());
  for (const auto& [job, compared] : compared_job_) jobs.push_back(job);
  return jobs;
}

bool PassInference::is_reported_by_another_part(RowId run) const {
  constexpr std::string_view sql = R"(
      SELECT other.id FROM runs own
      CROSS JOIN runs other ON other.commit_id = own.commit_id AND other.job = own.job
      WHERE own.id = ? AND other.part_of = own.id)";
  return std::ranges::any_of(read_ids(database_.query(sql, {run})), [&](RowId part) {
    if (failed_runs_.contains(part)) return true;
    const RunTotals totals = load_run_totals(database_, part);
    return totals.passed > 0 && names_its_passes(database_, totals);
  });
}

PassInference::Result PassInference::infer(RowId run) const {
  const RunTotals own = load_run_totals(database_, run);
  const FailedRuns& failed = failures_by_job_.at(compared_job_.at(own.job));
  // Before the first failure and after the last, these two are the same run.
  const auto later = std::ranges::upper_bound(failed.runs, own.position, {}, &RunTotals::position);
  const bool is_before_first = later == failed.runs.begin();
  const bool is_after_last = later == failed.runs.end();
  const RunTotals& previous = is_before_first ? *later : *std::prev(later);
  const RunTotals& next = is_after_last ? previous : *later;

  // A test is in one shard at a time: the one that it last failed in.
  const bool has_moved = own.commit != 0 && next.commit == own.commit && next.shard != own.shard;
  if (has_moved || !may_be_same_suite(own, previous) || names_its_passes(database_, own) ||
      is_reported_by_another_part(run)) {
    return Result::unrelated;
  }
  const bool may_be_absent = (is_before_first && failed.may_have_been_added) ||
                             (is_after_last && failed.may_have_been_removed) ||
                             own.most_tests < std::min(previous.fewest_tests, next.fewest_tests);
  return own.is_whole && !may_be_absent ? Result::passed : Result::undetermined;
}

}  // namespace faultline

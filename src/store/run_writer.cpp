#include "store/run_writer.h"

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "store/messages.h"
#include "store/results.h"
#include "store/tests.h"

namespace faultline {
namespace {

/// A stored run, as far as its failures need to know it.
struct RunKey {
  RowId id;
  Project project;
  Time at;
  std::optional<RowId> part_of;
};

RunKey load_run_key(Connection& database, RowId run) {
  Rows row = database.query(
      R"(
      SELECT p.id, p.name, r.at, r.part_of
      FROM runs r
      JOIN projects p ON p.id = r.project_id
      WHERE r.id = ?)",
      {run});
  row.next();
  return {run, {row.integer(), row.text()}, row.time(), row.optional_integer()};
}

std::optional<RowId> intern_job(Connection& database, RowId project, const NewRun& run) {
  constexpr std::string_view sql = R"(
      INSERT INTO jobs (project_id, key, platform) VALUES (?, ?, ?)
      ON CONFLICT DO UPDATE SET key = key
      RETURNING id)";
  return database.integer(sql, {project, run.job_key, run.fields.platform});
}

std::optional<RowId> intern_commit(Connection& database, RowId project, const RunFields& fields,
                                   Time arrival) {
  if (fields.commit.empty()) return std::nullopt;
  return database.integer(
      R"(
      INSERT INTO commits (project_id, sha, commit_time, earliest_start, first_arrival)
      VALUES (?1, ?2, ?3, ?4, ?5)
      ON CONFLICT DO UPDATE SET
        commit_time = coalesce(commit_time, ?3),
        earliest_start = coalesce(min(earliest_start, ?4), earliest_start, ?4)
      RETURNING id)",
      {project, fields.commit, fields.commit_time, fields.started_at, arrival});
}

template <typename Owner, typename Member>
std::optional<Member> member_of(const std::optional<Owner>& owner, Member Owner::* member) {
  return owner ? std::optional((*owner).*member) : std::nullopt;
}

RunKey insert_run(Connection& database, const NewRun& run, const std::string& identity) {
  const RunFields& fields = run.fields;
  const LogReport& report = run.report;
  const Time arrival = now();
  RunKey key{0, intern_project(database, fields.project), fields.started_at.value_or(arrival)};
  const auto job = intern_job(database, key.project.id, run);
  const auto commit = intern_commit(database, key.project.id, fields, arrival);
  if (!fields.job.empty() && commit) {
    key.part_of = database.integer(
        R"(
      SELECT min(id)
      FROM runs INDEXED BY runs_by_commit
      WHERE commit_id = ? AND job = ? AND platform = ? AND attempt = ?)",
        {commit, fields.job, fields.platform, fields.attempt});
  }
  const std::string formats = joined(report.formats, " ");

  key.id = database.insert(
      R"(
      INSERT INTO runs (project_id, identity, part_of, at, received_at, file, job, job_id,
        commit_id, branch, pr, base, attempt, platform, started_at, url, outcome, formats,
        lines, passed, failed, errors, skipped, unshown, ends_early, software,
        software_version, failed_command, failure_count, cause)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
        ?, ?, ?))",
      {key.project.id,
       identity,
       key.part_of,
       key.at,
       arrival,
       fields.file,
       fields.job,
       job,
       commit,
       fields.branch,
       fields.pr,
       fields.base,
       fields.attempt,
       fields.platform,
       fields.started_at,
       fields.url,
       name_of(report.outcome),
       formats,
       report.lines,
       member_of(report.reported, &Totals::passed),
       member_of(report.reported, &Totals::failed),
       member_of(report.reported, &Totals::errors),
       member_of(report.reported, &Totals::skipped),
       report.unshown,
       report.ends_early,
       member_of(report.build, &Build::software),
       member_of(report.build, &Build::version),
       member_of(report.build, &Build::failed_command),
       report.failures.size(),
       report.cause});
  for (const std::string& label : fields.labels) {
    database.execute("INSERT INTO run_labels VALUES (?, ?)", {key.id, label});
  }
  return key;
}

/// The tests whose failures other parts of the same job have already counted.
std::unordered_set<RowId> tests_counted_before(Connection& database, const RunKey& run) {
  std::unordered_set<RowId> tests;
  if (!run.part_of) return tests;
  constexpr std::string_view sql = R"(
      SELECT f.test_id
      FROM runs first
      CROSS JOIN runs other ON other.commit_id = first.commit_id AND other.job = first.job
      CROSS JOIN failures f ON f.run_id = other.id
      WHERE first.id = ?1 AND coalesce(other.part_of, other.id) = ?1
        AND f.test_id AND f.basis_id)";
  for (Rows row = database.query(sql, {run.part_of}); row.next();) {
    tests.insert(row.integer());
  }
  return tests;
}

/// Writes one run's failures, from ordinal `first` on.
class FailureWriter {
 public:
  FailureWriter(Connection& database, const RunKey& run, std::span<const Failure> failures)
      : database_(database), run_(run), failures_(failures) {}

  void place(std::span<const Signature> signatures, const Signing& signing) {
    std::unordered_map<std::uint64_t, const Signature*> by_id;
    for (const Signature& signature : signatures) by_id.emplace(signature.id, &signature);
    std::vector<SignedMessage> unplaced;
    std::unordered_set<RowId> seen;
    for (const Failure& failure : failures_) {
      const RowId message =
          messages_.emplace_back(intern_message(database_, run_.project.id, failure.message));
      const bool is_own =
          failure.signature != 0 &&
          (!failure.inferred || (failure.message.cut && by_id.at(failure.signature)->cut));
      is_own_.push_back(is_own);
      if (!is_own || !seen.insert(message).second) continue;
      lenders_.emplace(failure.signature, message);
      if (!database_.integer("SELECT signature_id FROM messages WHERE id = ?", {message})) {
        unplaced.push_back({message, *by_id.at(failure.signature)});
      }
    }
    place_messages(database_, run_.project, unplaced, signing.digest, signing.placer);
  }

  /// Returns the failed tests.
  std::vector<StoredResult> write(std::size_t first) {
    const std::unordered_set<RowId> counted_before = tests_counted_before(database_, run_);
    std::map<RowId, std::pair<std::int64_t, std::int64_t>>
        counts;  // failures and inferred, by basis
    std::vector<StoredResult> results;
    for (std::size_t i = 0; i < failures_.size(); ++i) {
      const Failure& failure = failures_[i];
      std::optional<RowId> test;
      if (!failure.test.empty()) test = intern_test(database_, run_.project.id, failure.test);
      if (test) results.push_back({*test, TestStatus::failed});
      std::optional<RowId> basis;
      if (failure.signature != 0) {
        basis = is_own_[i] ? messages_[i] : lenders_.at(failure.signature);
      }
      const bool counted = !test || !counted_before.contains(*test);
      if (basis && counted) {
        ++counts[*basis].first;
        counts[*basis].second += failure.inferred ? 1 : 0;
      }
      database_.execute(
          "INSERT INTO failures VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          {run_.id, first + i, test, failure.test, messages_[i], basis, failure.inferred, counted,
           name_of(failure.kind), failure.line, failure.step, failure.rerun, failure.hint,
           failure.duration, name_of(failure.confidence), failure.flaky, failure.tolerated});
    }
    for (const auto& [basis, count] : counts) {
      count_failures(database_, basis, run_.at, count.first, count.second);
    }
    return results;
  }

 private:
  Connection& database_;
  const RunKey& run_;
  std::span<const Failure> failures_;
  std::vector<RowId> messages_;
  std::vector<bool> is_own_;  // whether a failure is placed by its own message
  std::unordered_map<std::uint64_t, RowId> lenders_;  // a message for each signature
};

}  // namespace

Receipt write_run(Connection& database, const NewRun& run, const File& text,
                  const Signing& signing) {
  const std::string identity = Digest::of(run.fields.identity() + run.text.digest);
  if (const auto stored = database.integer("SELECT id FROM runs WHERE identity = ?", {identity})) {
    return {*stored, false};
  }

  const RunKey key = insert_run(database, run, identity);
  write_log_text(database, key.id, run.text, text);
  FailureWriter failures(database, key, run.report.failures);
  failures.place(run.signatures, signing);
  std::vector<StoredResult> results = failures.write(0);
  for (const TestResult& result : run.report.results) {
    results.push_back(
        {intern_test(database, key.project.id, result.name), result.status, result.duration});
  }
  write_results(database, key.id, key.at, std::move(results));
  write_candidates(database, key.id, run.report.candidates);
  return {key.id, true};
}

void note_source(Connection& database, RowId run, std::string_view key) {
  database.execute("INSERT OR IGNORE INTO sources VALUES (?, ?)", {key, run});
}

void replace_cause(Connection& database, RowId run, const Failure& cause,
                   const Signature& signature, const Signing& signing) {
  const RunKey key = load_run_key(database, run);
  // The failures outside tests are the cause and all that follow it.
  const std::int64_t first = database.integer("SELECT cause FROM runs WHERE id = ?", {run}).value();
  constexpr std::string_view sql = R"(
      SELECT basis_id, count(*)
      FROM failures
      WHERE run_id = ? AND ordinal >= ? AND basis_id
      GROUP BY basis_id)";
  for (Rows row = database.query(sql, {run, first}); row.next();) {
    const RowId basis = row.integer();
    count_failures(database, basis, key.at, -row.integer(), 0);
  }
  database.execute("DELETE FROM failures WHERE run_id = ? AND ordinal >= ?", {run, first});
  database.execute("UPDATE runs SET failure_count = cause + 1 WHERE id = ?", {run});
  FailureWriter writer(database, key, {&cause, 1});
  writer.place({&signature, 1}, signing);
  writer.write(first);
}

void write_candidates(Connection& database, RowId run, std::span<const Candidate> candidates) {
  const RowId project = load_run_key(database, run).project.id;
  database.execute("DELETE FROM candidates WHERE run_id = ?", {run});
  int ordinal = 0;
  for (const auto& [failure, score, is_noise, rule, reason] : candidates) {
    database.execute("INSERT INTO candidates VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     {run, ordinal++, intern_message(database, project, failure.message),
                      name_of(failure.kind), failure.line, failure.step, failure.hint,
                      name_of(failure.confidence), score, is_noise, rule, reason});
  }
}

}  // namespace faultline

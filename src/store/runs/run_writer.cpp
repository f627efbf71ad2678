#include "store/runs/run_writer.h"

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "model/try_id.h"
#include "store/admin/removal.h"
#include "store/runs/commits.h"
#include "store/runs/messages.h"
#include "store/runs/readings.h"
#include "store/runs/results.h"
#include "store/runs/runs.h"
#include "store/runs/tests.h"

namespace faultline {
namespace {

/// The fields of a stored run that writing its failures needs.
struct RunKey {
  RowId id;
  Project project;
  Time at;
  /// The first run of the same try. Absent if this run is the first.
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

/// The first stored run whose tests this one reports again, as an XML report does its log's. Logs
/// with different file names hold different results, and so do different tries.
std::optional<RowId> find_first_part(Connection& database, const NewRun& run, RowId commit) {
  constexpr std::string_view sql = R"(
      SELECT id, url, started_at FROM runs r INDEXED BY runs_by_commit
      WHERE commit_id = ?1 AND job = ?2 AND platform = ?3 AND attempt = ?4 AND pr IS ?5
        AND part_of IS NULL
        AND (?6 OR file = ?7 OR (formats = 'junit-xml' AND NOT EXISTS (
          SELECT 1 FROM runs log INDEXED BY runs_by_commit
          WHERE log.commit_id = ?1 AND log.job = ?2 AND log.part_of = r.id
            AND log.formats != 'junit-xml' AND log.file != ?7)))
      ORDER BY id)";
  const RunFields& fields = run.fields;
  const bool is_xml = run.report.formats == std::vector<std::string>{"junit-xml"};
  const TryId own = TryId::of(fields);
  for (Rows row = database.query(sql, {commit, fields.job, fields.platform, fields.attempt,
                                       fields.pr, is_xml, fields.file});
       row.next();) {
    const RowId id = row.integer();
    RunFields other{.job = fields.job, .attempt = fields.attempt};
    other.url = row.text();
    other.started_at = row.optional_time();
    if (std::is_eq(own.compare_in_time(TryId::of(other)).value_or(std::strong_ordering::equal))) {
      return id;
    }
  }
  return std::nullopt;
}

template <typename Owner, typename Member>
std::optional<Member> member_of(const std::optional<Owner>& owner, Member Owner::* member) {
  return owner ? std::optional((*owner).*member) : std::nullopt;
}

RunKey insert_run(Connection& database, const NewRun& run, const std::string& identity) {
  const RunFields& fields = run.fields;
  const Time arrival = now();
  RunKey key{0, intern_project(database, fields.project), fields.started_at.value_or(arrival)};
  const auto job = intern_job(database, key.project.id, run);
  const auto commit = intern_commit(database, key.project.id, fields, arrival);
  if (!fields.job.empty() && commit) key.part_of = find_first_part(database, run, *commit);
  key.id = database.insert_row("runs", {{"project_id", key.project.id},
                                        {"identity", identity},
                                        {"part_of", key.part_of},
                                        {"at", key.at},
                                        {"received_at", arrival},
                                        {"file", fields.file},
                                        {"job", fields.job},
                                        {"job_id", job},
                                        {"commit_id", commit},
                                        {"branch", fields.branch},
                                        {"pr", fields.pr},
                                        {"base", fields.base},
                                        {"attempt", fields.attempt},
                                        {"platform", fields.platform},
                                        {"started_at", fields.started_at},
                                        {"url", fields.url},
                                        {"outcome", name_of(run.report.outcome)},
                                        // write_summary fills in the rest.
                                        {"formats", std::string_view()},
                                        {"lines", 0},
                                        {"unshown", 0},
                                        {"ends_early", false},
                                        {"failure_count", 0}});
  for (const std::string& label : fields.labels) {
    database.execute("INSERT INTO run_labels VALUES (?, ?)", {key.id, label});
  }
  if (fields.is_untrusted) database.execute("INSERT INTO untrusted_runs VALUES (?)", {key.id});
  return key;
}

void write_summary(Connection& database, RowId run, const LogReport& report) {
  const std::string formats = joined(report.formats, " ");
  const Build build = report.build.value_or(Build{});
  const auto if_built = [&](std::string_view text) {
    return report.build ? std::optional(text) : std::nullopt;
  };
  database.update_row("runs", run,
                      {{"outcome", name_of(report.outcome)},
                       {"formats", formats},
                       {"lines", report.lines},
                       {"passed", member_of(report.reported, &Totals::passed)},
                       {"failed", member_of(report.reported, &Totals::failed)},
                       {"errors", member_of(report.reported, &Totals::errors)},
                       {"skipped", member_of(report.reported, &Totals::skipped)},
                       {"unshown", report.unshown},
                       {"ends_early", report.ends_early},
                       {"software", if_built(build.software)},
                       {"software_version", if_built(build.version)},
                       {"failed_command", if_built(build.failed_command)},
                       {"failure_count", report.failures.size()},
                       {"cause", report.cause}});
}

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

/// Writes one run's failures.
class FailureWriter {
 public:
  FailureWriter(Connection& database, const RunKey& run, std::span<const Failure> failures)
      : database_(database), run_(run), failures_(failures) {}

  /// Stores the failures' messages, and puts those that are new into clusters.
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
      basis_of_signature_.emplace(failure.signature, message);
      if (!database_.integer("SELECT signature_id FROM messages WHERE id = ?", {message})) {
        unplaced.push_back({message, *by_id.at(failure.signature)});
      }
    }
    place_messages(database_, run_.project, unplaced, signing.digest, signing.placer);
  }

  /// Inserts the failures and updates the counts. Call it after `place`. Returns the failed tests.
  std::vector<StoredResult> write() {
    const std::unordered_set<RowId> counted_before = tests_counted_before(database_, run_);
    struct Counts {
      std::int64_t failures = 0;
      std::int64_t inferred = 0;
    };
    std::map<RowId, Counts> counts;  // by basis message
    std::vector<StoredResult> results;
    for (std::size_t i = 0; i < failures_.size(); ++i) {
      const Failure& failure = failures_[i];
      std::optional<RowId> test;
      if (!failure.test.empty()) test = intern_test(database_, run_.project.id, failure.test);
      if (test) results.push_back({*test, TestStatus::failed});
      std::optional<RowId> basis;
      if (failure.signature != 0) {
        basis = is_own_[i] ? messages_[i] : basis_of_signature_.at(failure.signature);
      }
      const bool counted = !test || !counted_before.contains(*test);
      if (basis && counted) {
        ++counts[*basis].failures;
        counts[*basis].inferred += failure.inferred ? 1 : 0;
      }
      database_.insert_row("failures", {{"run_id", run_.id},
                                        {"ordinal", i},
                                        {"test_id", test},
                                        {"test", failure.test},
                                        {"message_id", messages_[i]},
                                        {"basis_id", basis},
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
    for (const auto& [basis, count] : counts) {
      count_failures(database_, basis, run_.at, count.failures, count.inferred);
    }
    return results;
  }

 private:
  Connection& database_;
  const RunKey& run_;
  std::span<const Failure> failures_;
  /// The stored message of each failure.
  std::vector<RowId> messages_;
  /// For each failure, whether its basis is its own message and not another failure's.
  std::vector<bool> is_own_;
  /// For each signature, the message that serves as the basis of failures that have none of their
  /// own.
  std::unordered_map<std::uint64_t, RowId> basis_of_signature_;
};

void write_candidates(Connection& database, const RunKey& run,
                      std::span<const Candidate> candidates) {
  int ordinal = 0;
  for (const auto& [failure, score, is_noise, rule, reason] : candidates) {
    const RowId message = intern_message(database, run.project.id, failure.message);
    database.insert_row("candidates", {{"run_id", run.id},
                                       {"ordinal", ordinal++},
                                       {"message_id", message},
                                       {"kind", name_of(failure.kind)},
                                       {"line", failure.line},
                                       {"step", failure.step},
                                       {"hint", failure.hint},
                                       {"confidence", name_of(failure.confidence)},
                                       {"score", score},
                                       {"is_noise", is_noise},
                                       {"rule", rule},
                                       {"reason", reason}});
  }
}

void write_report(Connection& database, const RunKey& run, const LogReport& report,
                  std::span<const Signature> signatures, Outcome given, const Signing& signing) {
  write_summary(database, run.id, report);
  FailureWriter failures(database, run, report.failures);
  failures.place(signatures, signing);
  std::vector<StoredResult> results = failures.write();
  for (const TestResult& result : report.results) {
    results.push_back(
        {intern_test(database, run.project.id, result.name), result.status, result.duration});
  }
  write_results(database, run.id, run.at, std::move(results));
  write_candidates(database, run, report.candidates);
  write_reading(database, run.id, report, given);
}

/// A failure of the reading that is being replaced.
struct FormerFailure {
  RowId message;
  std::optional<RowId> test;
  LineNumber line;
};

std::vector<FormerFailure> load_former_failures(Connection& database, RowId run) {
  constexpr std::string_view sql = R"(
      SELECT message_id, test_id, min(line) FROM failures WHERE run_id = ?1 GROUP BY message_id
      UNION ALL SELECT message_id, NULL, 0 FROM candidates WHERE run_id = ?1)";
  std::vector<FormerFailure> failures;
  for (Rows row = database.query(sql, {run}); row.next();) {
    failures.push_back({row.integer(), row.optional_integer(), row.unsigned_integer()});
  }
  return failures;
}

/// Records each message that the former reading had and the new one lacks, with its successor: the
/// new message of the same test or, outside tests, the one on the same line.
void note_replaced_messages(Connection& database, RowId run,
                            std::span<const FormerFailure> former) {
  std::unordered_set<RowId> kept;
  std::unordered_map<RowId, RowId> by_test;
  std::unordered_map<LineNumber, RowId> by_line;
  constexpr std::string_view sql = R"(
      SELECT message_id, basis_id = message_id, test_id, line FROM failures WHERE run_id = ?1
      UNION ALL SELECT message_id, 0, 0, 0 FROM candidates WHERE run_id = ?1)";
  for (Rows row = database.query(sql, {run}); row.next();) {
    const RowId message = row.integer();
    kept.insert(message);
    if (!row.flag()) continue;  // it places no failure, so it has no cluster to hand anything to
    by_test.emplace(row.integer(), message);
    by_line.emplace(row.unsigned_integer(), message);
  }
  for (const auto& [message, test, line] : former) {
    if (kept.contains(message)) continue;
    std::optional<RowId> successor;
    if (test && by_test.contains(*test)) successor = by_test.at(*test);
    if (!test && by_line.contains(line)) successor = by_line.at(line);
    database.execute("INSERT OR IGNORE INTO replaced_messages VALUES (?, ?, ?)",
                     {run, message, successor});
  }
}

}  // namespace

Receipt write_run(Connection& database, const NewRun& run, const File& text,
                  const Signing& signing) {
  const std::string identity = run_identity(run.fields, run.text.digest);
  if (const auto stored = database.integer("SELECT id FROM runs WHERE identity = ?", {identity})) {
    return {*stored, false};
  }

  const RunKey key = insert_run(database, run, identity);
  write_log_text(database, key.id, run.text, text);
  save_outline(database, key.id, run.steps);
  write_report(database, key, run.report, run.signatures, run.fields.outcome, signing);
  return {key.id, true};
}

void note_source(Connection& database, RowId run, std::string_view key) {
  database.execute("INSERT OR IGNORE INTO sources VALUES (?, ?)", {key, run});
}

bool replace_report(Connection& database, const Rereading& reading, const Signing& signing) {
  if (!database.integer("SELECT 1 FROM runs WHERE id = ?", {reading.run})) return false;
  const RunKey key = load_run_key(database, reading.run);
  const std::vector<FormerFailure> former = load_former_failures(database, key.id);
  std::vector<StoredResult> former_results = load_results(database, key.id);
  uncount_failures(database, key.id);
  for (const std::string_view sql :
       {"DELETE FROM failures WHERE run_id = ?", "DELETE FROM results WHERE run_id = ?",
        "DELETE FROM candidates WHERE run_id = ?"}) {
    database.execute(sql, {key.id});
  }
  write_report(database, key, reading.report, reading.signatures, reading.given_outcome, signing);
  note_replaced_messages(database, key.id, former);
  const std::vector<StoredResult> results = load_results(database, key.id);
  std::erase_if(former_results, [&](const StoredResult& former_result) {
    return std::ranges::binary_search(results, former_result.test, {}, &StoredResult::test);
  });
  remove_unused_tests(database, former_results);
  return true;
}

}  // namespace faultline

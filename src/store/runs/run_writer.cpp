#include "store/runs/run_writer.h"

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <unordered_set>

#include "model/try_id.h"
#include "store/admin/removal.h"
#include "store/runs/commits.h"
#include "store/runs/failure_writer.h"
#include "store/runs/hidden_runs.h"
#include "store/runs/messages.h"
#include "store/runs/readings.h"
#include "store/runs/results.h"
#include "store/runs/runs.h"
#include "store/runs/test_writer.h"

namespace faultline {
namespace {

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

void write_report(Steps& steps, const RunKey& run, const LogReport& report,
                  std::span<const Signature> signatures, Outcome given, const Signing& signing) {
  write_summary(steps.database(), run.id, report);
  write_failures_and_results(steps, run, report, signatures, signing);
  write_candidates(steps.database(), run, report.candidates);
  write_reading(steps, run.id, report, given);
}

void hide_while_storing(Connection& database, const RunKey& run) {
  hide_run(database, {.id = run.id,
                      .reason = HiddenRun::Reason::storing,
                      .day = day_number(run.at),
                      .first_new_message = next_message_id(database),
                      .first_new_test = next_test_id(database)});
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

Receipt write_run(Steps& steps, const NewRun& run, const File& text, const Signing& signing) {
  Connection& database = steps.database();
  const std::string identity = run_identity(run.fields, run.text.digest);
  if (const auto stored = database.integer("SELECT id FROM runs WHERE identity = ?", {identity})) {
    return {*stored, false};
  }

  const RunKey key = insert_run(database, run, identity);
  if (steps.is_sliced()) hide_while_storing(database, key);
  write_log_text(steps, key.id, run.text, text);
  save_outline(database, key.id, run.steps);
  write_report(steps, key, run.report, run.signatures, run.fields.outcome, signing);
  return {key.id, true};
}

bool depends_on_hidden_run(Connection& database, const NewRun& run) {
  const RunFields& fields = run.fields;
  std::optional<RowId> commit;
  if (const auto found = find_commit(database, fields.project, fields.commit)) {
    commit = found->commit;
  }
  constexpr std::string_view sql = R"(
      SELECT 1 FROM runs
      WHERE (identity = ? OR (commit_id = ? AND job = ?)) AND +id IN (SELECT id FROM hidden_runs))";
  return database.integer(sql, {run_identity(fields, run.text.digest), commit, fields.job})
      .has_value();
}

void note_source(Connection& database, RowId run, std::string_view key) {
  database.execute("INSERT OR IGNORE INTO sources VALUES (?, ?)", {key, run});
}

bool replace_report(Connection& database, const Rereading& reading, const Signing& signing) {
  if (!has_run(database, reading.run) || is_hidden_run(database, reading.run)) return false;
  const RunKey key = load_run_key(database, reading.run);
  const std::vector<FormerFailure> former = load_former_failures(database, key.id);
  std::vector<RowId> former_tests;
  std::ranges::transform(load_results(database, key.id), std::back_inserter(former_tests),
                         &StoredResult::test);
  uncount_failures(database, key.id);
  for (const std::string_view sql :
       {"DELETE FROM failures WHERE run_id = ?", "DELETE FROM results WHERE run_id = ?",
        "DELETE FROM candidates WHERE run_id = ?"}) {
    database.execute(sql, {key.id});
  }
  Steps steps(database);
  write_report(steps, key, reading.report, reading.signatures, reading.given_outcome, signing);
  note_replaced_messages(database, key.id, former);
  const std::vector<StoredResult> results = load_results(database, key.id);
  std::erase_if(former_tests, [&](RowId test) {
    return std::ranges::binary_search(results, test, {}, &StoredResult::test);
  });
  remove_unused_tests(database, former_tests);
  return true;
}

}  // namespace faultline

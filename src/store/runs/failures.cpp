#include "store/runs/failures.h"

#include <fmt/core.h>

#include "store/runs/messages.h"
#include "store/runs/readings.h"

namespace faultline {
namespace {

Kind read_kind(Rows& row) { return kind_named(row.bytes()).value_or(Kind::other); }

Confidence read_confidence(Rows& row) {
  return confidence_named(row.bytes()).value_or(Confidence::low);
}

}  // namespace

std::optional<Failure> load_failure(Connection& database, RowId run, std::int64_t ordinal) {
  static const std::string sql = fmt::format(R"(
      SELECT f.test, f.kind, f.line, {}, f.step, f.rerun, f.hint, f.duration_ms, f.confidence,
        f.flaky, f.tolerated, s.hash, c.public_id, f.inferred, {}
      FROM failures f JOIN messages m ON m.id = f.message_id {}
      WHERE f.run_id = ? AND f.ordinal = ?)",
                                             message_columns, scope_of_failure, cluster_of_failure);
  Rows row = database.query(sql, {run, ordinal});
  if (!row.next()) return std::nullopt;
  return Failure{.test = row.text(),
                 .kind = read_kind(row),
                 .line = row.unsigned_integer(),
                 .message = read_message(row),
                 .step = row.text(),
                 .rerun = row.text(),
                 .hint = row.text(),
                 .duration = Duration(row.optional_integer()),
                 .confidence = read_confidence(row),
                 .flaky = row.flag(),
                 .tolerated = row.flag(),
                 .signature = row.unsigned_integer(),
                 .cluster = row.unsigned_integer(),
                 .inferred = row.flag(),
                 .scope = row.text()};
}

Page<Failure> load_failures(Connection& database, RowId run, const PageRequest& request) {
  PageBuilder<Failure> page(request);
  for (std::int64_t seen = request.after ? request.after->minor : 0;; ++seen) {
    std::optional<Failure> failure = load_failure(database, run, seen);
    if (!failure || !page.offer(*std::move(failure), {0, seen + 1})) return page.take();
  }
}

std::vector<LineNumber> load_failure_lines(Connection& database, RowId run) {
  const std::vector<RowId> lines = read_ids(database.query(
      "SELECT DISTINCT line FROM failures WHERE run_id = ? AND line ORDER BY line", {run}));
  return {lines.begin(), lines.end()};
}

std::vector<ErrorText> load_errors_outside_tests(Connection& database, RowId run) {
  constexpr std::string_view sql = R"(
      SELECT m.title, m.text FROM failures f CROSS JOIN messages m ON m.id = f.message_id
      WHERE f.run_id = ? AND f.test_id IS NULL)";
  std::vector<ErrorText> errors;
  for (Rows row = database.query(sql, {run}); row.next();) {
    errors.push_back({row.text(), std::string(before(row.bytes(), "\n"))});
  }
  return errors;
}

std::vector<Candidate> load_candidates(Connection& database, RowId run) {
  static const std::string sql = fmt::format(R"(
      SELECT k.kind, k.line, {}, k.step, k.hint, k.confidence, k.score, k.is_noise, k.rule, k.reason
      FROM candidates k JOIN messages m ON m.id = k.message_id
      WHERE k.run_id = ?
      ORDER BY k.ordinal)",
                                             message_columns);
  std::vector<Candidate> candidates;
  for (Rows row = database.query(sql, {run}); row.next();) {
    candidates.push_back({.failure = {.kind = read_kind(row),
                                      .line = row.unsigned_integer(),
                                      .message = read_message(row),
                                      .step = row.text(),
                                      .hint = row.text(),
                                      .confidence = read_confidence(row)},
                          .score = static_cast<int>(row.integer()),
                          .is_noise = row.flag(),
                          .rule = row.text(),
                          .reason = row.text()});
  }
  return candidates;
}

std::vector<Cluster> load_run_clusters(Connection& database, RowId run, std::size_t limit) {
  static const std::string sql = fmt::format(R"(
      SELECT c.public_id, c.title, count(*) AS size, sum(f.inferred)
      FROM failures f {}
      WHERE f.run_id = ? AND c.id IS NOT NULL
      GROUP BY c.id
      ORDER BY size DESC, c.title LIMIT ?)",
                                             cluster_of_failure);
  std::vector<Cluster> clusters;
  for (Rows row = database.query(sql, {run, limit}); row.next();) {
    clusters.push_back(
        {row.unsigned_integer(), row.text(), row.unsigned_integer(), row.unsigned_integer()});
  }
  return clusters;
}

void for_each_clustered_failure(Connection& database, RowId run,
                                const std::function<void(const FailureOutline&)>& visit) {
  static const std::string sql = fmt::format(R"(
      SELECT f.ordinal, f.test, f.message_id, c.public_id, f.ordinal IS r.cause,
        r.outcome = 'failed' AND f.counted AND NOT f.flaky AND NOT f.tolerated
      FROM runs r CROSS JOIN failures f ON f.run_id = r.id {}
      WHERE r.id = ? AND c.id ORDER BY f.ordinal)",
                                             cluster_of_failure);
  for (Rows row = database.query(sql, {run}); row.next();) {
    visit({row.integer(), row.bytes(), row.integer(), row.unsigned_integer(), row.flag(),
           row.flag()});
  }
}

Page<RunFailure> load_cluster_failures(Connection& database, RowId cluster,
                                       const PageRequest& request) {
  const Cursor after = request.after.value_or(Cursor{INT64_MAX, 0});
  PageBuilder<RunFailure> page(request);
  constexpr std::string_view sql = R"(
      SELECT f.run_id, f.ordinal
      FROM signatures s
      CROSS JOIN messages m ON m.signature_id = s.id
      CROSS JOIN failures f ON f.basis_id = m.id
      WHERE s.cluster_id = ?1 AND f.counted AND f.run_id <= ?2
        AND (f.run_id < ?2 OR f.ordinal > ?3)
      ORDER BY f.run_id DESC, f.ordinal LIMIT ?4)";
  for (Rows rows = database.query(sql, {cluster, after.major, after.minor, request.limit + 1});
       rows.next();) {
    const Cursor position{rows.integer(), rows.integer()};
    if (auto failure = load_failure(database, position.major, position.minor)) {
      page.offer({position.major, *std::move(failure)}, position);
    }
  }
  return page.take();
}

}  // namespace faultline

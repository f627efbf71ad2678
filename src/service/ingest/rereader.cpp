#include "service/ingest/rereader.h"

#include "faultline/log_parser.h"
#include "model/ci_words.h"
#include "parsers/rules/rule_book.h"
#include "service/history/verdicts.h"
#include "service/ingest/known_noise.h"
#include "store/runs/readings.h"
#include "triage/steps.h"

namespace faultline {
namespace {

template <typename Take>
void for_each_piece(Connection& database, RowId run, Take take) {
  LogText text(run, 1, INT64_MAX);
  for (std::string_view lines; !(lines = text.read(database)).empty();) take(lines);
}

/// Version 0.2.0 did not record whether a run's outcome came with its upload or from its log. But
/// the run's identity is a digest of what came with it, so it shows whether the outcome did.
Outcome recover_given_outcome(Connection& database, const StoredRun& run) {
  Digest digest;
  for_each_piece(database, run.heading.id, [&](std::string_view lines) { digest.add(lines); });
  const std::string text_digest = digest.hex();
  RunFields fields = run.heading.fields;
  if (has_identity(database, run.heading.id, fields, text_digest)) return Outcome::unknown;
  fields.commit_time.reset();  // another run of the commit may have given it
  return has_identity(database, run.heading.id, fields, text_digest) ? Outcome::unknown
                                                                     : run.report.outcome;
}

}  // namespace

void Rereader::update(std::span<const RowId> runs) {
  // Small runs share a transaction, and so an fsync, without keeping uploads waiting for long.
  constexpr std::size_t rows_per_batch = 5000;
  constexpr std::size_t rows_per_run = 100;
  std::vector<Rereading> batch;
  std::size_t rows = 0;
  for (const RowId run : runs) {
    std::optional<Rereading> reading = read(run, nullptr);
    if (!reading) continue;
    rows += rows_per_run + reading->report.failures.size() + reading->report.results.size();
    batch.push_back(*std::move(reading));
    if (rows >= rows_per_batch) {
      save(std::exchange(batch, {}));
      rows = 0;
    }
  }
  save(batch);
}

std::optional<Rereading> Rereader::read(RowId run, NoiseTest is_noise) const {
  const Store::Snapshot snapshot = store_.read();
  if (!has_run(*snapshot, run)) return std::nullopt;
  const StoredRun stored = load_run(*snapshot, run);
  const std::optional<Outcome> given = load_given_outcome(*snapshot, run);
  Rereading reading{run, given ? *given : recover_given_outcome(*snapshot, stored)};
  if (!is_noise) {
    is_noise = noise_test(store_, stored.heading.fields, rules_.book().custom().policy);
  }

  LogParser parser({.rules = rules_,
                    .outcome = reading.given_outcome,
                    .keep_results = true,
                    .max_failures = std::max<std::size_t>(limits_.failures, stored.failure_count),
                    .is_noise = std::move(is_noise),
                    .max_xml_depth = limits_.xml_depth});
  for_each_piece(*snapshot, run, [&](std::string_view lines) { parser.feed(lines); });
  reading.report = parser.finish();
  doubt_pass_if_cancelled(stored.heading.fields, reading.given_outcome, reading.report);
  reading.report.lines = stored.report.lines;
  reading.signatures = cluster_failures({&reading.report, 1}, rules_);
  return reading;
}

void Rereader::save(std::span<const Rereading> readings) {
  if (readings.empty()) return;
  const auto alone = store_.exclude_slices();
  store_.write([&](Connection& database) {
    for (const Rereading& reading : readings) {
      if (replace_report(database, reading, clusterer_.signing())) {
        update_flakes(database, reading.run);
      }
    }
  });
}

}  // namespace faultline

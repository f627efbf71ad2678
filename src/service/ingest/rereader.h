#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "faultline/rules.h"
#include "model/limits.h"
#include "service/ingest/incremental_clusterer.h"
#include "store/db/store.h"
#include "store/runs/run_writer.h"

namespace faultline {

/// Parses stored logs again, with the present parser and rules, and replaces their runs' reports.
/// No lock is held while parsing, and each run is replaced atomically. Thread-safe.
class Rereader {
 public:
  using NoiseTest = std::function<bool(std::string_view line)>;

  Rereader(Store& store, const Rules& rules, const ReadingLimits& limits,
           IncrementalClusterer& clusterer)
      : store_(store), rules_(rules), limits_(limits), clusterer_(clusterer) {}

  /// Parses each run again, with its job's known noise, and saves the result. Runs that have been
  /// removed are skipped.
  void update(std::span<const RowId> runs);

  /// Parses the run's log again without saving the result. Returns nothing if the run has been
  /// removed. If `is_noise` is empty, the known noise of the run's job is used.
  std::optional<Rereading> read(RowId run, NoiseTest is_noise) const;
  /// Replaces the runs' reports and updates their flakes, in one transaction.
  void save(std::span<const Rereading> readings);

 private:
  Store& store_;
  const Rules& rules_;
  const ReadingLimits& limits_;
  IncrementalClusterer& clusterer_;
};

}  // namespace faultline

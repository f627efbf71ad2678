#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "faultline/rules.h"
#include "model/limits.h"
#include "service/ingest/arrival.h"
#include "store/db/store.h"
#include "store/runs/run_writer.h"

namespace faultline {

/// Parses stored logs again, with the present parser and rules, and replaces their runs' reports.
/// Parsing holds no lock, and each run changes whole or not at all. Any thread may call.
class Rereader {
 public:
  using NoiseTest = std::function<bool(std::string_view line)>;

  Rereader(Store& store, const Rules& rules, const ReadingLimits& limits,
           ArrivalPlacement& placement)
      : store_(store), rules_(rules), limits_(limits), placement_(placement) {}

  /// Reads and saves each of the runs, with its job's known noise. It skips any that has been
  /// removed.
  void update(std::span<const RowId> runs);

  /// Changes no run. Returns nothing if the run has been removed. An empty `is_noise` stands for
  /// the known noise of the run's job.
  std::optional<Rereading> read(RowId run, NoiseTest is_noise) const;
  void save(std::span<const Rereading> readings);

 private:
  Store& store_;
  const Rules& rules_;
  const ReadingLimits& limits_;
  ArrivalPlacement& placement_;
};

}  // namespace faultline

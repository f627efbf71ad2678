// Brings the stored flakes up to date for runs that are stored in slices.
#pragma once

#include <span>
#include <vector>

#include "model/job_run.h"
#include "store/db/steps.h"

namespace faultline {

class FlakeChanges {
 public:
  /// Notes how `flakes` differ from the stored flakes of `runs`. It only reads.
  void compare(Connection& database, std::span<const JobRun> runs, std::span<const Flake> flakes);

  /// Writes the changes. Those that readers can see come last, and no pause follows them.
  void write(Steps& steps) const;

 private:
  /// New flakes whose failure or pass is in a hidden run, so that they are hidden with it.
  std::vector<Flake> hidden_;
  std::vector<Flake> added_;
  std::vector<Flake> removed_;
};

}  // namespace faultline

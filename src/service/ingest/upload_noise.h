#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "model/policy.h"
#include "service/background_tasks.h"
#include "store/db/store.h"
#include "store/runs/run_writer.h"

namespace faultline {

/// Supplies uploads with the known noise of their jobs, without making them wait for the writer or
/// for long passing logs to be read.
///
/// Long passing logs are learnt in the background as they arrive. Until that is done, an upload
/// gets the noise of the passing runs before them, and waits only if the job has no such noise.
/// Short passing logs take a few milliseconds, so the first upload that needs them learns them, and
/// the result is saved in the background. Thread-safe.
class UploadNoise {
 public:
  /// The arguments must outlive the tasks that this object posts.
  UploadNoise(Store& store, const Policy& policy, BackgroundTasks& background)
      : store_(store), policy_(policy), background_(background) {}

  /// Returns a predicate for the known noise of a run's job. It must not outlive this object.
  std::function<bool(std::string_view)> test_for(const RunFields& fields) const;

  /// Starts to learn from those of the runs that passed, if their jobs' logs are long. Call it once
  /// the runs are stored.
  void learn_from(std::span<const NewRun> runs) const;

 private:
  class Job;

  Store& store_;
  const Policy& policy_;
  BackgroundTasks& background_;
};

}  // namespace faultline

#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "faultline/rules.h"
#include "normalise/signature.h"
#include "service/ingest/known_noise.h"

namespace faultline {

/// Does the steps of re-clustering that can be distributed, either locally or on workers. Every
/// executor gives the same results.
class Executor {
 public:
  Executor() = default;
  virtual ~Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  /// Learns the known noise of each job, and passes it to `take`, a few jobs at a time, in the
  /// order of `jobs` and on the calling thread.
  virtual void learn_noise(Store& store, std::span<const RowId> jobs,
                           const std::function<void(std::span<const JobNoise>)>& take) = 0;
  /// Returns the signature of each message, in order.
  virtual std::vector<Signature> make_signatures(std::span<const Message> messages) = 0;
  virtual Sketcher& sketcher() = 0;
};

/// Returns an executor that does the work in this process, and learns noise on several cores.
std::unique_ptr<Executor> make_local_executor(const Rules& rules,
                                              std::unique_ptr<Sketcher> sketcher);

}  // namespace faultline

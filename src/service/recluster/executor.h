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

/// Who does the parts of re-clustering that can be spread. Any executor gives the same results.
class Executor {
 public:
  Executor() = default;
  virtual ~Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  /// Calls `take` for each job, in order.
  virtual void learn_noise(Store& store, std::span<const RowId> jobs,
                           const std::function<void(const JobNoise&)>& take) = 0;
  virtual std::vector<Signature> sign(std::span<const Message> messages) = 0;
  virtual Sketcher& sketcher() = 0;
};

/// The calling thread itself.
std::unique_ptr<Executor> make_local_executor(const Rules& rules,
                                              std::unique_ptr<Sketcher> sketcher);

}  // namespace faultline

#include "service/recluster/executor.h"

#include <algorithm>

#include "base/cores.h"
#include "parsers/rules/rule_book.h"
#include "service/recluster/parallel_noise.h"

namespace faultline {
namespace {

class LocalExecutor final : public Executor {
 public:
  LocalExecutor(Rules rules, std::unique_ptr<Sketcher> sketcher)
      : rules_(std::move(rules)), sketcher_(std::move(sketcher)) {}

  void learn_noise(Store& store, std::span<const RowId> jobs,
                   const std::function<void(std::span<const JobNoise>)>& take) override {
    noise_learner_.learn(store, jobs, rules_.book().custom().policy, take);
  }

  std::vector<Signature> make_signatures(std::span<const Message> messages) override {
    std::vector<Signature> signatures;
    signatures.reserve(messages.size());
    for (const Message& message : messages) {
      signatures.push_back(make_signature(message, rules_.book().custom()));
    }
    return signatures;
  }

  Sketcher& sketcher() override { return *sketcher_; }

 private:
  /// More would wait for the one thread that saves their noise, and each pins memory for a GPU.
  static constexpr std::size_t max_threads = 8;

  Rules rules_;
  std::unique_ptr<Sketcher> sketcher_;
  ParallelNoiseLearner noise_learner_{*sketcher_, std::min(usable_cores(), max_threads)};
};

}  // namespace

std::unique_ptr<Executor> make_local_executor(const Rules& rules,
                                              std::unique_ptr<Sketcher> sketcher) {
  return std::make_unique<LocalExecutor>(rules, std::move(sketcher));
}

}  // namespace faultline

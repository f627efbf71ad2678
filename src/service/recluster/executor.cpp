#include "service/recluster/executor.h"

#include "parsers/rules/rule_book.h"

namespace faultline {
namespace {

class LocalExecutor final : public Executor {
 public:
  LocalExecutor(Rules rules, std::unique_ptr<Sketcher> sketcher)
      : rules_(std::move(rules)), sketcher_(std::move(sketcher)) {}

  void learn_noise(Store& store, std::span<const RowId> jobs,
                   const std::function<void(const JobNoise&)>& take) override {
    const Policy& policy = rules_.book().custom().policy;
    for (const RowId job : jobs) take(faultline::learn_noise(store, job, policy, *sketcher_));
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
  Rules rules_;
  std::unique_ptr<Sketcher> sketcher_;
};

}  // namespace

std::unique_ptr<Executor> make_local_executor(const Rules& rules,
                                              std::unique_ptr<Sketcher> sketcher) {
  return std::make_unique<LocalExecutor>(rules, std::move(sketcher));
}

}  // namespace faultline

#include "parsers/formats/wrapped_tests.h"

namespace faultline {

void WrappedTests::begin_run() {
  if (before_) return;
  sink_.end_output();
  before_ = sink_.log().tally();
  inner_failures_.clear();
  begin_output();
}

void WrappedTests::begin_output() {
  output_ = sink_.mark();
  sink_.take_failed_tests();
}

void WrappedTests::pass(const std::string& name, Duration duration) {
  sink_.end_output();
  // A retry that passes is often shown without its output.
  if (const auto earlier = inner_failures_.extract(name)) {
    for (const std::string& test : earlier.mapped()) {
      sink_.log().add_result(test, TestStatus::passed);
    }
  }
  sink_.pass_test(name, duration, output_);
  begin_output();
}

void WrappedTests::fail(Failure failure, std::optional<Clue> ending) {
  constexpr std::size_t max_programs = 200'000;
  if (ending) {
    ending->message.site = failure.test;
    failure.kind = ending->kind;
    sink_.add(*ending);
  }
  sink_.end_output();
  std::vector<std::string> inner = sink_.take_failed_tests();
  std::optional<Clue> clue = sink_.claim(output_);
  const std::string name = failure.test;
  if (inner.empty()) {
    if (!clue) clue = sink_.last_output(output_);
    if (clue) explain(failure, *clue);
    sink_.fail_test(std::move(failure));
  }
  if (inner_failures_.size() < max_programs) inner_failures_[name] = std::move(inner);
  begin_output();
}

void WrappedTests::end_run(const Totals& totals) {
  Tally& tally = sink_.log().tally();
  if (before_) tally = *std::exchange(before_, std::nullopt);
  // A list of the failed ones follows, or has come before.
  tally.add(totals, totals.failed);
}

}  // namespace faultline

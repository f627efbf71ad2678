#include "parsers/core/sink.h"

namespace faultline {

void Sink::pass_test(std::string_view name, Duration duration, Mark mark) {
  const std::optional<Clue> report = claim_passed(mark);
  if (!report) return log().add_result(name, TestStatus::passed, duration);
  Failure failure{.test = std::string(name), .duration = duration};
  explain(failure, *report);
  fail_test(std::move(failure));
}

void Sink::fail_test(Failure failure, Mark mark) {
  if (const std::optional<Clue> clue = claim(mark)) explain(failure, *clue);
  fail_test(std::move(failure));
}

void Sink::fail_job(Clue clue) {
  add(std::move(clue));
  fail_step();
  log().conclude_job(Outcome::failed);
}

}  // namespace faultline

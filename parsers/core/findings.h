#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "faultline/log_parser.h"
#include "model/text.h"
#include "parsers/core/clue.h"

namespace faultline {

/// What the runs so far add up to. A carrier that has the last word on the runs inside it, as
/// CTest does, saves this at its start and puts it back at its end.
struct Tally {
  std::optional<Totals> totals;
  std::uint64_t unshown = 0;
  bool any_failed = false;
  bool any_passed = false;
  bool ends_early = false;

  /// Adds a runner's closing counts. The log shows `shown` of its failures and errors.
  void add(const Totals& run, std::uint64_t shown);
};

/// The tests, steps and verdicts of one log, gathered from all its lanes.
class Findings {
 public:
  explicit Findings(const ParseOptions& options);

  const ParseOptions& options() const { return options_; }

  /// Lists a format in the report, once its parser is sure of it.
  void recognise(std::string_view format);

  /// A pass after a failure in the same `environment` makes that failure flaky.
  void add_result(std::string_view name, TestStatus status, Duration duration = {});
  /// A test that fails again keeps the first message it gave.
  void add_failure(Failure failure);
  /// For runners that give durations apart from results.
  void set_duration(std::string_view name, Duration duration);
  /// Runs under another interpreter or platform are not retries.
  void set_environment(std::string_view environment);

  Tally& tally() { return tally_; }
  std::optional<Build>& build() { return report_.build; }
  /// The CI system's own word on the whole job. A failure is never taken back.
  void conclude_job(Outcome outcome);
  Outcome job_outcome() const { return job_outcome_; }

  const std::shared_ptr<Step>& step() const { return step_; }
  void set_step(std::shared_ptr<Step> step) {
    step_ = std::move(step);
    if (options_.on_step) options_.on_step(step_->name);
  }

  /// See Clue::position.
  std::uint64_t position() const { return position_; }
  void advance() { ++position_; }

  /// The report so far: all but the outcome, the candidates and failures outside tests.
  LogReport take_report(bool any_step_failed);

 private:
  struct Origin {
    std::shared_ptr<Step> step;
    std::size_t environment;
  };
  using Index = std::unordered_map<std::string, std::size_t, TextHash, std::equal_to<>>;

  const ParseOptions& options_;
  LogReport report_;
  std::vector<Origin> origins_;  // of report_.failures
  Index failure_index_;
  Index result_index_;
  Tally tally_;
  Outcome job_outcome_ = Outcome::unknown;
  std::shared_ptr<Step> step_ = std::make_shared<Step>();
  std::size_t environment_ = 0;
  std::uint64_t position_ = 0;
};

}  // namespace faultline

#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/run_fields.h"
#include "verdict/verdict.h"

namespace faultline {

/// Whether a set of runs may be let through: every failure is excused, and none can be hiding.
class Gate {
 public:
  enum class Result : std::uint8_t { passed, failed, unknown };

  /// The failures of one cluster that have one verdict.
  struct Group {
    static constexpr std::size_t max_examples = 10;
    struct Example {
      RunId run;
      std::string job;
      Failure failure;
    };
    /// The first failure's.
    Judgement judgement;
    std::size_t failures = 0;
    /// Those with a whole message first.
    std::vector<Example> examples;

    std::string title() const;
  };

  /// `judgements` are those of the log's failures. Parts of one job count each test once.
  void add(RunId run, const RunFields& fields, const LogReport& log,
           const std::vector<Judgement>& judgements);

  Result result() const;
  std::string summary() const;
  /// A sentence for each log that may hide a failure.
  const std::vector<std::string>& doubts() const { return doubts_; }
  /// New ones first, then the largest.
  std::vector<const Group*> groups() const;

 private:
  std::size_t count_excused() const;

  std::vector<std::string> doubts_;
  std::map<std::pair<Verdict, std::uint64_t>, Group> groups_;
  std::set<std::string> counted_;
  std::size_t failures_ = 0;
  bool may_hide_failure_ = false;
};

std::string_view name_of(Gate::Result result);

}  // namespace faultline

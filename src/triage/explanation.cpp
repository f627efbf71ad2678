#include "triage/explanation.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "faultline/error.h"
#include "model/run_fields.h"
#include "model/test_names.h"
#include "parsers/rules/rule_book.h"

namespace faultline {
namespace {

constexpr std::size_t max_choices = 5;

/// The cause, and the first failure of each other cluster of tests, largest first.
std::vector<Explanation::Choice> choices_among_tests(const LogReport& log, const Failure& cause) {
  std::map<std::uint64_t, std::size_t> sizes;
  std::vector<const Failure*> firsts;
  for (const Failure& failure : log.failures) {
    if (failure.cluster != 0 && sizes[failure.cluster]++ == 0 && failure.cluster != cause.cluster) {
      firsts.push_back(&failure);
    }
  }
  std::ranges::stable_sort(firsts, std::greater{},
                           [&](const Failure* failure) { return sizes[failure->cluster]; });
  const auto share = [&](const Failure& failure) {
    return fmt::format("{} of {} failures", sizes[failure.cluster], log.failures.size());
  };

  std::vector<Explanation::Choice> choices{
      {cause, cause.cluster == 0
                  ? "the first failed test; the log gives no message for any"
                  : "the first well-evidenced failure of the largest problem; its cluster has " +
                        share(cause)}};
  for (const Failure* failure : std::span(firsts).first(std::min(firsts.size(), max_choices))) {
    choices.push_back({*failure, "the first of another cluster, " + share(*failure)});
  }
  return choices;
}

const Failure& failure_of_test(const LogReport& log, std::string_view test) {
  const std::string key = test_key(test);
  const auto found = std::ranges::find_if(log.failures, [&](const Failure& failure) {
    const std::string own = test_key(failure.test);
    return own == key || own.ends_with("." + key);
  });
  if (found == log.failures.end()) {
    throw Error(Error::Code::not_found, fmt::format("no test named '{}' failed in this log", test));
  }
  return *found;
}

}  // namespace

Explanation explain_log(const LogReport& log, const Rules& rules, std::string_view test) {
  Explanation explanation;
  if (log.cause) {
    const Failure& cause = explanation.subject.emplace(log.failures.at(*log.cause));
    const bool is_candidate =
        !log.candidates.empty() && log.candidates.front().failure.line == cause.line;
    if (!is_candidate) explanation.choices = choices_among_tests(log, cause);
    for (const Candidate& candidate : log.candidates) {
      explanation.choices.push_back(
          {candidate.failure,
           fmt::format("{}{}{} (rule {}, score {})", is_candidate ? "" : "outside any test: ",
                       candidate.reason, candidate.is_noise ? "; passing runs print it too" : "",
                       candidate.rule, candidate.merit())});
    }
    explanation.choices.resize(std::min(explanation.choices.size(), max_choices));
  }
  if (!test.empty()) explanation.subject = failure_of_test(log, test);
  if (!explanation.subject) return explanation;

  const Failure& subject = *explanation.subject;
  if (!subject.message.text.empty()) {
    explanation.signature =
        make_signature(subject.message, rules.book().custom(), &explanation.trace);
  }
  if (subject.inferred && subject.signature != explanation.signature.id) {
    explanation.trace.notes.push_back(
        fmt::format("the message is {}, so the failure borrows signature {} from its log",
                    subject.message.cut ? "cut" : "missing", format_id(subject.signature)));
  }
  return explanation;
}

}  // namespace faultline

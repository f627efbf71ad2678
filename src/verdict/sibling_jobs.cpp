#include "verdict/sibling_jobs.h"

#include <set>
#include <vector>

#include "base/text.h"

namespace faultline {
namespace {

struct SplitName {
  std::string rest;
  std::vector<std::uint64_t> numbers;
};

SplitName split_off_numbers(std::string_view job) {
  const auto is_in_word = [](char c) { return is_letter(c) || is_digit(c) || c == '.'; };
  SplitName name;
  while (!job.empty()) {
    const std::string_view word = consume_while(job, is_in_word);
    const auto number = to_number(word);
    if (number) name.numbers.push_back(*number);
    name.rest += number ? "#" : word;
    name.rest += consume_while(job, [&](char c) { return !is_in_word(c); });
  }
  return name;
}

/// The tests that the job's runs name as passed.
std::set<TestId> listed_tests(const JobResults& job) {
  std::set<TestId> tests;
  for (const Shard& shard : job.shards) {
    for (const JobRun& run : shard.runs()) tests.insert(run.passed.begin(), run.passed.end());
  }
  return tests;
}

/// Takes the last two numbers of each name as a shard's index and the count of shards.
bool are_numbered_as_shards(std::string_view one, std::string_view other,
                            std::span<const std::string> all_siblings) {
  const std::vector<std::uint64_t> own = split_off_numbers(one).numbers;
  if (own.size() < 2) return false;
  const std::uint64_t count = own.back();
  const std::size_t index_at = own.size() - 2;
  std::set<std::string_view> shards;
  for (const std::string& sibling : all_siblings) {
    const std::vector<std::uint64_t> numbers = split_off_numbers(sibling).numbers;
    if (numbers.size() != own.size() || !std::equal(own.begin(), own.end() - 2, numbers.begin())) {
      continue;
    }
    if (numbers.back() != count || numbers[index_at] < 1 || numbers[index_at] > count) return false;
    shards.insert(sibling);
  }
  return shards.size() == count && shards.contains(other);
}

}  // namespace

std::string name_without_numbers(std::string_view job) { return split_off_numbers(job).rest; }

bool are_shards(NamedJob one, NamedJob other, std::span<const std::string> all_siblings) {
  const std::set<TestId> tests = listed_tests(*one.results);
  if (tests.empty() || listed_tests(*other.results).empty()) {
    return are_numbered_as_shards(one.key, other.key, all_siblings);
  }
  return std::ranges::none_of(tests, [&](TestId test) { return other.results->names(test); });
}

}  // namespace faultline

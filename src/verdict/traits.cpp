#include "verdict/traits.h"

#include "base/text.h"
#include "model/run_fields.h"
#include "model/test_names.h"

namespace faultline {

void TraitCounter::add_failure(const Traits& traits, std::uint64_t times) {
  failures_ += times;
  for (const auto& trait : traits) counts_[trait].failures_with += times;
}

void TraitCounter::add_pass(const Traits& traits, std::uint64_t times) {
  passes_ += times;
  for (const auto& trait : traits) counts_[trait].passes_with += times;
}

std::vector<SharedTrait> TraitCounter::shared() const {
  std::vector<SharedTrait> traits;
  if (failures_ < 2 || passes_ == 0) return traits;
  for (const auto& [trait, count] : counts_) {
    const bool is_in_nine_tenths_of_failures = 10 * count.failures_with >= 9 * failures_;
    const bool is_in_most_passes = 2 * count.passes_with > passes_;
    if (trait.second.empty() || !is_in_nine_tenths_of_failures || is_in_most_passes) continue;
    traits.push_back(
        {trait.first, trait.second, count.failures_with, failures_, count.passes_with, passes_});
  }
  std::ranges::stable_sort(traits, {}, &SharedTrait::passes_with);
  return traits;
}

NameParts split_test_name(std::string_view test) {
  const std::string key = test_key(test);
  const std::string_view leaf = test_leaf(key);
  NameParts parts;
  const auto add_parameters = [&](std::string_view text) {
    for (const std::string_view word : words_of(text)) parts.parameters.emplace("parameter", word);
  };
  if (contains(leaf, "[")) {
    parts.stem = before(leaf, "[");
    add_parameters(after(leaf, "["));
    return parts;
  }
  const std::size_t first_word = leaf.starts_with("test_") ? std::string_view("test_").size() : 0;
  parts.stem = leaf.substr(0, leaf.find_first_of("_/ ", first_word));
  add_parameters(leaf.substr(parts.stem.size()));
  if (contains(before(key, "."), "/")) add_parameters(before(key, "/"));
  return parts;
}

}  // namespace faultline

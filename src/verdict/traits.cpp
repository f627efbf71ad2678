#include "verdict/traits.h"

#include "base/text.h"
#include "model/run_fields.h"
#include "model/test_names.h"

namespace faultline {

void TraitCounter::add_failure(const Traits& traits) {
  ++failures_;
  for (const auto& trait : traits) ++counts_[trait].failures_with;
}

void TraitCounter::add_pass(const Traits& traits) {
  ++passes_;
  for (const auto& trait : traits) ++counts_[trait].passes_with;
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

TraitCounter::Traits parameters_of(std::string_view test) {
  const std::string key = test_key(test);
  const std::string_view instantiation = contains(before(key, "."), "/") ? before(key, "/") : "";
  const std::string source = contains(key, "[") ? std::string(after(key, "["))
                                                : concat({instantiation, " ", test_leaf(key)});
  TraitCounter::Traits traits;
  for (const std::string_view word : words_of(source)) traits.emplace("parameter", word);
  return traits;
}

}  // namespace faultline

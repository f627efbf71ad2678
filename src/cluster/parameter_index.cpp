#include "cluster/parameter_index.h"

#include <algorithm>

#include "base/byte_search.h"
#include "base/text.h"
#include "cluster/similarity.h"
#include "normalise/hashing.h"

namespace faultline {
namespace {

std::uint32_t pattern_of(std::string_view text) {
  std::uint32_t pattern = 0;
  for (std::uint32_t bit = 1; !text.empty(); bit <<= 1U) {
    if (consume_until(text, " ") == Signature::parameter_mask) pattern |= bit;
  }
  return pattern;
}

std::uint32_t key_without(std::uint32_t pattern, const Signature& signature) {
  std::string form = signature.site;
  std::string_view rest = signature.text;
  for (std::uint32_t bit = 1; !rest.empty(); bit <<= 1U) {
    const std::string_view token = consume_until(rest, " ");
    append_compared_form((pattern & bit) != 0 ? "" : token, form);
  }
  return avalanche(static_cast<std::uint32_t>(TextHash{}(form)) + pattern);
}

}  // namespace

ParameterIndex::SameLength* ParameterIndex::learn(const Signature& signature) {
  const std::size_t spaces = count_byte(signature.text, ' ');
  if (spaces >= max_tokens) return nullptr;
  SameLength& same = by_length_.at(spaces);
  if (!contains(signature.text, Signature::parameter_mask)) return &same;
  const std::uint32_t pattern = pattern_of(signature.text);
  if (same.patterns.size() < max_patterns && std::ranges::count(same.patterns, pattern) == 0) {
    same.patterns.push_back(pattern);
    for (const std::uint32_t member : same.members) {
      buckets_.insert(key_without(pattern, signatures_[member]), member);
    }
  }
  return &same;
}

void ParameterIndex::insert(std::uint32_t index) {
  SameLength* const same = learn(signatures_[index]);
  if (same == nullptr) return;
  same->members.push_back(index);
  for (const std::uint32_t pattern : same->patterns) {
    buckets_.insert(key_without(pattern, signatures_[index]), index);
  }
}

void ParameterIndex::find(const Signature& signature, std::vector<std::uint32_t>& found) {
  const SameLength* const same = learn(signature);
  if (same == nullptr) return;
  for (const std::uint32_t pattern : same->patterns) {
    buckets_.find(key_without(pattern, signature), found);
  }
}

}  // namespace faultline

#include "cluster/clustering.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "cluster/similarity.h"

namespace faultline {
namespace {

/// With more representatives than this to choose from, a signature is completed by none.
constexpr std::size_t max_completions = 256;

std::ptrdiff_t site_depth(const Signature& signature) {
  return signature.site.empty() ? 0 : 1 + std::ranges::count(signature.site, '\n');
}

/// Orders signatures so that one which may join a more complete one comes after it: whole ones
/// first, deepest site first; then cut ones, longest first. Ids break ties.
std::vector<const Signature*> in_canonical_order(std::span<const Signature> signatures) {
  struct Entry {
    std::ptrdiff_t rank;
    std::uint64_t id;
    const Signature* signature;
  };
  constexpr std::ptrdiff_t cut_rank = 1'000'000;
  std::vector<Entry> entries;
  entries.reserve(signatures.size());
  for (const Signature& signature : signatures) {
    entries.push_back(
        {signature.cut ? cut_rank - std::ssize(signature.text) : -site_depth(signature),
         signature.id, &signature});
  }
  std::ranges::sort(entries, {},
                    [](const Entry& entry) { return std::pair(entry.rank, entry.id); });
  std::vector<const Signature*> order(entries.size());
  std::ranges::transform(entries, order.begin(), &Entry::signature);
  return order;
}

/// Whether `other` is this signature with more of its text or of its site.
bool completes(const Signature& other, const Signature& signature) {
  if (signature.cut) return may_be_start_of(signature, other);
  return !other.cut && other.text == signature.text &&
         (signature.site.empty() || other.site.starts_with(signature.site + "\n"));
}

/// Starts loading the signatures that come soon after `index`. Canonical order is not their order
/// in memory, so each would otherwise be waited for twice. g++ would drop a call that only
/// prefetches, unless it is inlined.
[[gnu::always_inline]] inline void prefetch_after(std::span<const Signature* const> signatures,
                                                  std::size_t index) {
  constexpr std::size_t ahead = 4;
  if (index + 2 * ahead >= signatures.size()) return;
  __builtin_prefetch(signatures[index + 2 * ahead]);
  __builtin_prefetch(&signatures[index + 2 * ahead]->cut);
  const std::string& text = signatures[index + ahead]->text;
  __builtin_prefetch(text.data());
  __builtin_prefetch(text.data() + text.size());
}

}  // namespace

template <typename Visit>
void Clustering::sketch_each(std::span<const Signature* const> signatures, Visit visit) {
  LineBatch lines;
  std::vector<Sketch> sketches;
  std::string form;
  std::vector<std::uint32_t> next_keys;
  // Some signatures will join others, and some buckets will be full.
  buckets_.reserve(signatures.size() * band_count / 2);
  while (!signatures.empty()) {
    const auto batch = signatures.first(std::min(signatures.size(), sketcher_.batch_lines()));
    signatures = signatures.subspan(batch.size());
    lines.clear();
    for (std::size_t i = 0; i < batch.size(); ++i) {
      prefetch_after(batch, i);
      write_compared_form(batch[i]->text, form);
      lines.add(form);
    }
    sketcher_.sketch(lines, sketches);
    // The next signature's buckets are loaded while this one is visited.
    compute_keys(*batch[0], sketches[0], next_keys);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      prefetch_after(batch, i);
      keys_.swap(next_keys);
      if (i + 1 < batch.size()) compute_keys(*batch[i + 1], sketches[i + 1], next_keys);
      visit(*batch[i]);
    }
  }
}

std::vector<std::uint64_t> Clustering::place(std::span<const Signature> signatures) {
  std::vector<std::uint64_t> placed(signatures.size());
  sketch_each(in_canonical_order(signatures), [&](const Signature& signature) {
    const Outline outline(signature);
    std::optional<std::uint32_t> found =
        signature.cut ? std::nullopt : find_similar(signature, outline);
    if (!found && (signature.cut || signature.needs_site)) found = find_completion(signature);
    if (!found) represent(signature, outline);
    const auto index = &signature - signatures.data();
    placed[index] = found ? representatives_[*found].id : signature.id;
  });
  return placed;
}

void Clustering::restore(std::span<const Signature> representatives) {
  sketch_each(in_canonical_order(representatives),
              [this](const Signature& signature) { represent(signature, Outline(signature)); });
}

/// The LSH bands, and a key for each failed assertion. Only signatures of one site can match, so
/// each site has buckets of its own.
void Clustering::compute_keys(const Signature& signature, const Sketch& sketch,
                              std::vector<std::uint32_t>& keys) const {
  const auto salt = static_cast<std::uint32_t>(TextHash{}(signature.site));
  keys.resize(band_count);
  for (std::uint32_t band = 0; band < band_count; ++band) {
    keys[band] = avalanche(sketch.bands[band] + salt + band);
  }
  for (std::string_view rest = signature.text; !rest.empty();) {
    keys.push_back(static_cast<std::uint32_t>(TextHash{}(consume_until(rest, "\n"))) ^ salt);
  }
  for (const std::uint32_t key : keys) buckets_.prefetch(key);
}

std::optional<std::uint32_t> Clustering::find_similar(const Signature& signature,
                                                      const Outline& outline) {
  candidates_.clear();
  buckets_.find(keys_, candidates_);
  for (const std::uint32_t other : candidates_) __builtin_prefetch(&outlines_[other]);
  by_parameters_.find(signature, candidates_);
  std::erase_if(candidates_,
                [&](std::uint32_t other) { return !outline.may_match(outlines_[other]); });
  std::ranges::sort(candidates_);
  candidates_.erase(std::ranges::unique(candidates_).begin(), candidates_.end());
  for (const std::uint32_t candidate : candidates_) {
    if (same_cause(signature, representatives_[candidate])) return candidate;
  }
  return std::nullopt;
}

/// The only representative that completes the signature. Empty if none does, or several do.
std::optional<std::uint32_t> Clustering::find_completion(const Signature& signature) {
  candidates_.clear();
  if (signature.cut) {
    list_starting_with(signature.text);
  } else {
    list_with_text(signature.text);
  }
  if (candidates_.size() > max_completions) return std::nullopt;
  std::erase_if(candidates_, [&](std::uint32_t other) {
    return !completes(representatives_[other], signature);
  });
  return candidates_.size() == 1 ? std::optional(candidates_.front()) : std::nullopt;
}

/// This and `list_with_text` add to `candidates_`, and stop once it has too many.
void Clustering::list_starting_with(std::string_view text) {
  while (in_text_order_.size() < representatives_.size()) {
    const auto next = static_cast<std::uint32_t>(in_text_order_.size());
    in_text_order_.emplace(representatives_[next].text, next);
  }
  for (auto next = in_text_order_.lower_bound(text);
       next != in_text_order_.end() && next->first.starts_with(text) &&
       candidates_.size() <= max_completions;
       ++next) {
    candidates_.push_back(next->second);
  }
}

void Clustering::list_with_text(std::string_view text) {
  const auto key_of = [](std::string_view of) {
    return static_cast<std::uint32_t>(TextHash{}(of));
  };
  while (next_by_text_.size() < representatives_.size()) {
    const auto index = static_cast<std::uint32_t>(next_by_text_.size());
    const std::uint32_t key = key_of(representatives_[index].text);
    std::optional<std::uint32_t> first;
    first_by_text_.for_each(key, [&](std::uint32_t found) { first = found; });
    next_by_text_.push_back(first ? std::exchange(next_by_text_[*first], index) : 0);
    if (!first) first_by_text_.insert(key, index);
  }
  first_by_text_.for_each(key_of(text), [&](std::uint32_t next) {
    do {
      if (representatives_[next].text == text) candidates_.push_back(next);
      next = next_by_text_[next];
    } while (next != 0 && candidates_.size() <= max_completions);
  });
}

void Clustering::represent(const Signature& signature, const Outline& outline) {
  const auto index = static_cast<std::uint32_t>(representatives_.size());
  representatives_.push_back(signature);
  outlines_.push_back(outline);
  if (signature.cut) return;
  for (const std::uint32_t key : keys_) buckets_.insert(key, index);
  by_parameters_.insert(index);
}

}  // namespace faultline

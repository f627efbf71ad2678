#include "cluster/clustering.h"

#include <algorithm>

#include "base/text.h"
#include "cluster/similarity.h"

namespace faultline {
namespace {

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

}  // namespace

template <typename Visit>
void Clustering::sketch_each(std::span<const Signature* const> signatures, Visit visit) {
  LineBatch lines;
  std::vector<Sketch> sketches;
  std::string form;
  while (!signatures.empty()) {
    const auto batch = signatures.first(std::min(signatures.size(), sketcher_.batch_lines()));
    signatures = signatures.subspan(batch.size());
    lines.clear();
    for (const Signature* signature : batch) {
      form.clear();
      for (std::string_view rest = signature->text; !rest.empty();) {
        append_compared_form(consume_until(rest, " "), form);
      }
      lines.add(form);
    }
    sketcher_.sketch(lines, Keep::every_line, sketches);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      compute_keys(*batch[i], sketches[i]);
      visit(*batch[i]);
    }
  }
}

std::vector<std::uint64_t> Clustering::place(std::span<const Signature> signatures) {
  std::vector<std::uint64_t> placed(signatures.size());
  sketch_each(in_canonical_order(signatures), [&](const Signature& signature) {
    std::optional<std::uint32_t> found = signature.cut ? std::nullopt : find_similar(signature);
    if (!found && (signature.cut || signature.needs_site)) found = find_completion(signature);
    if (!found) represent(signature);
    const auto index = &signature - signatures.data();
    placed[index] = found ? representatives_[*found].id : signature.id;
  });
  return placed;
}

void Clustering::restore(std::span<const Signature> representatives) {
  sketch_each(in_canonical_order(representatives),
              [this](const Signature& signature) { represent(signature); });
}

/// The LSH bands, and a key for each failed assertion. Only signatures of one site can match, so
/// each site has buckets of its own.
void Clustering::compute_keys(const Signature& signature, const Sketch& sketch) {
  const auto salt = static_cast<std::uint32_t>(TextHash{}(signature.site));
  keys_.clear();
  for (std::uint32_t band = 0; band < band_count; ++band) {
    keys_.push_back(avalanche(sketch.bands[band] + salt + band));
  }
  for (std::string_view rest = signature.text; !rest.empty();) {
    keys_.push_back(static_cast<std::uint32_t>(TextHash{}(consume_until(rest, "\n"))) ^ salt);
  }
  for (const std::uint32_t key : keys_) buckets_.prefetch(key);
}

std::optional<std::uint32_t> Clustering::find_similar(const Signature& signature) {
  candidates_.clear();
  for (const std::uint32_t key : keys_) buckets_.find(key, candidates_);
  by_parameters_.find(signature, candidates_);
  const Outline outline(signature);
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
  constexpr int max_considered = 256;
  while (by_text_.size() < representatives_.size()) {
    const auto next = static_cast<std::uint32_t>(by_text_.size());
    by_text_.emplace(representatives_[next].text, next);
  }
  std::optional<std::uint32_t> found;
  int considered = 0;
  for (auto next = by_text_.lower_bound(signature.text); next != by_text_.end(); ++next) {
    if (signature.cut ? !next->first.starts_with(signature.text) : next->first != signature.text) {
      break;
    }
    if (++considered > max_considered) return std::nullopt;
    const Signature& other = representatives_[next->second];
    if (!completes(other, signature)) continue;
    if (found) return std::nullopt;
    found = next->second;
  }
  return found;
}

void Clustering::represent(const Signature& signature) {
  const auto index = static_cast<std::uint32_t>(representatives_.size());
  representatives_.push_back(signature);
  outlines_.emplace_back(signature);
  if (signature.cut) return;
  for (const std::uint32_t key : keys_) buckets_.insert(key, index);
  by_parameters_.insert(index);
}

}  // namespace faultline

#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "cluster/band_table.h"
#include "cluster/parameter_index.h"
#include "cluster/similarity.h"
#include "normalise/signature.h"
#include "sketch/sketcher.h"

namespace faultline {

/// Sorts signatures into clusters. Each cluster has one signature as its representative, and
/// another joins only by matching that one directly, so matches never chain. Does no I/O.
class Clustering {
 public:
  /// `sketcher` must outlive the Clustering.
  explicit Clustering(Sketcher& sketcher) : sketcher_(sketcher) {}
  Clustering(const Clustering&) = delete;
  Clustering& operator=(const Clustering&) = delete;
  ~Clustering() = default;

  /// Puts each of some distinct signatures in a cluster, and returns the ids of their
  /// representatives in the same order. The result does not depend on the order given.
  std::vector<std::uint64_t> place(std::span<const Signature> signatures);

  /// Makes each signature a representative, whatever it matches, to bring back stored clusters.
  void restore(std::span<const Signature> representatives);

 private:
  template <typename Visit>
  void sketch_each(std::span<const Signature* const> signatures, Visit visit);
  void compute_keys(const Signature& signature, const Sketch& sketch,
                    std::vector<std::uint32_t>& keys) const;
  std::optional<std::uint32_t> find_similar(const Signature& signature, const Outline& outline);
  std::optional<std::uint32_t> find_completion(const Signature& signature);
  void list_starting_with(std::string_view text);
  void list_with_text(std::string_view text);
  void represent(const Signature& signature, const Outline& outline);

  Sketcher& sketcher_;
  std::deque<Signature> representatives_;
  std::vector<Outline> outlines_;  // of the representatives
  BandTable buckets_;
  ParameterIndex by_parameters_{representatives_};
  /// The representatives' indices by text. Built when first needed, since only a signature that is
  /// cut is looked up here.
  std::multimap<std::string_view, std::uint32_t> in_text_order_;
  /// The first representative with each hash of its text, and for each the next with that hash, or
  /// 0. Built when first needed, since only a signature that needs its site is looked up here.
  BandTable first_by_text_;
  std::vector<std::uint32_t> next_by_text_;
  /// The bucket keys of the signature that is being visited.
  std::vector<std::uint32_t> keys_;
  /// Scratch space for `find_similar` and `find_completion`.
  std::vector<std::uint32_t> candidates_;
};

}  // namespace faultline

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
  void compute_keys(const Signature& signature, const Sketch& sketch);
  std::optional<std::uint32_t> find_similar(const Signature& signature);
  std::optional<std::uint32_t> find_completion(const Signature& signature);
  void represent(const Signature& signature);

  Sketcher& sketcher_;
  std::deque<Signature> representatives_;
  std::vector<Outline> outlines_;  // of the representatives
  BandTable buckets_;
  ParameterIndex by_parameters_{representatives_};
  /// The representatives' indices by text. Built when first needed, since only a signature that is
  /// cut or needs its site is looked up here.
  std::multimap<std::string_view, std::uint32_t> by_text_;
  /// The bucket keys of the signature that is being visited.
  std::vector<std::uint32_t> keys_;
  /// Scratch space for `find_similar`.
  std::vector<std::uint32_t> candidates_;
};

}  // namespace faultline

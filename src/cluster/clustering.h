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

/// Clusters, each known by the signature that represents it. A signature joins only a
/// representative that it matches directly, so nothing chains. Does no I/O.
class Clustering {
 public:
  /// The sketcher must outlive it.
  explicit Clustering(Sketcher& sketcher) : sketcher_(sketcher) {}
  Clustering(const Clustering&) = delete;
  Clustering& operator=(const Clustering&) = delete;
  ~Clustering() = default;

  /// Places distinct signatures, and returns the id of each one's representative. They are visited
  /// in a canonical order, so the result does not depend on the order given.
  std::vector<std::uint64_t> place(std::span<const Signature> signatures);

  /// Makes each a representative, whatever it matches.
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
  /// Built when first needed, since most clusterings hold no cut or unsited signature.
  std::multimap<std::string_view, std::uint32_t> by_text_;
  std::vector<std::uint32_t> keys_;
  std::vector<std::uint32_t> candidates_;
};

}  // namespace faultline

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "cluster/band_table.h"
#include "sketch/sketcher.h"

namespace faultline {

/// The lines that passing runs print, one sketch for each group of nearly equal lines.
class Noise {
 public:
  /// Once it holds this many groups, further ones are left out.
  static constexpr std::size_t max_groups = 30'000;

  /// Feeds lines to a Noise in batches.
  class Learner {
   public:
    /// Both must outlive it.
    Learner(Noise& noise, Sketcher& sketcher) : noise_(noise), sketcher_(sketcher) {}

    void add(std::string_view line);
    /// Call after the last line.
    void flush();

   private:
    Noise& noise_;
    Sketcher& sketcher_;
    LineBatch batch_;
    std::vector<Sketch> sketches_;
  };

  Noise() = default;
  /// From what `serialise` returned.
  explicit Noise(std::string_view bytes);

  void add(const Sketch& line);
  /// Whether it holds the line's shape, or one that shares about five shingles in six with it.
  bool contains(const Sketch& line) const;
  bool contains(std::string_view line) const;

  std::size_t size() const { return groups_.size(); }
  std::string serialise() const;

 private:
  void insert(const Sketch& line);

  std::vector<Sketch> groups_;
  std::unordered_set<std::uint64_t> shapes_;
  BandTable buckets_;
};

}  // namespace faultline

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "cluster/band_table.h"
#include "sketch/sketcher.h"

namespace faultline {

/// The lines that passing runs print. Nearly equal lines share one sketch.
class Noise {
 public:
  /// The most sketches that are kept. Further lines are left out.
  static constexpr std::size_t max_lines = 30'000;

  /// Feeds lines to a Noise in batches.
  class Learner {
   public:
    /// `noise` and `sketcher` must outlive the learner.
    Learner(Noise& noise, Sketcher& sketcher) : noise_(noise), sketcher_(sketcher) {}

    void add(std::string_view line);
    /// Adds the lines that are still in the batch. Call it after the last line.
    void flush();

   private:
    Noise& noise_;
    Sketcher& sketcher_;
    LineBatch batch_;
    std::vector<Sketch> sketches_;
  };

  Noise() = default;
  /// Restores a Noise from the bytes that `serialise` returned.
  explicit Noise(std::string_view bytes);

  void add(const Sketch& line);
  /// Whether a known line has the same shape as this one, or shares about five shingles in six with
  /// it. sketch/minhash.h defines both terms.
  bool contains(const Sketch& line) const;
  bool contains(std::string_view line) const;

  std::size_t size() const { return lines_.size(); }
  std::string serialise() const;

 private:
  void insert(const Sketch& line);

  std::vector<Sketch> lines_;
  std::unordered_set<std::uint64_t> shapes_;
  BandTable buckets_;
};

}  // namespace faultline

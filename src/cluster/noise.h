#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "cluster/band_table.h"
#include "sketch/sketch_feed.h"

namespace faultline {

/// The lines that passing runs print. Nearly equal lines share one sketch.
class Noise {
 public:
  /// The most sketches that are kept. Further lines are left out.
  static constexpr std::size_t max_lines = 30'000;

  Noise() = default;
  /// Restores a Noise from its `bytes`.
  explicit Noise(std::string_view bytes);

  /// Adds, in order, each line that it does not yet contain.
  void add(std::span<const Sketch* const> lines);
  /// Whether a known line has the same shape as this one, or shares about five shingles in six with
  /// it. sketch/minhash.h defines both terms.
  bool contains(const Sketch& line) const;
  bool contains(std::string_view line) const;

  std::size_t size() const { return lines_.size(); }
  /// The form that is stored. The view lasts until the Noise changes.
  std::string_view bytes() const;

 private:
  void index(std::uint32_t line);

  std::vector<Sketch> lines_;
  BandTable buckets_;
};

/// Learns the Noise of one job after another from their lines. For one thread.
class NoiseLearner {
 public:
  /// `sketcher` must outlive the learner.
  explicit NoiseLearner(Sketcher& sketcher) : feed_(sketcher) {}
  NoiseLearner(const NoiseLearner&) = delete;
  NoiseLearner& operator=(const NoiseLearner&) = delete;
  ~NoiseLearner() = default;

  void add(std::string_view line);
  /// Ends a job. Its lines may wait for those of later jobs to fill a chunk, so `take` is called by
  /// this or a later call of any method, in the order of the jobs.
  void end_job(std::function<void(Noise)> take);
  /// Waits until every job that has ended has been taken.
  void flush() { feed_.flush(); }
  /// Ends a job, and waits for its noise.
  Noise finish();

 private:
  SketchFeed feed_;
  std::size_t lines_in_group_ = 0;
  /// Of the job whose sketches are coming back.
  Noise noise_;
};

}  // namespace faultline

#pragma once

#include <array>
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
  /// The form that is stored. The view lasts until the Noise changes. If the form changes, so
  /// must `noise_format` in store/runs/jobs.cpp and the layout in service/ingest/seal.cpp.
  std::string_view bytes() const;

 private:
  /// Only this many bands are indexed. Nearly equal lines differ in all of them 1 time in 800.
  static constexpr std::uint32_t indexed_bands = 8;
  /// The keys of a line's buckets. A band's bucket may be full, so one is made from the shape.
  using Keys = std::array<std::uint32_t, indexed_bands + 1>;

  /// A Sketch in one cache line. A band that is not indexed keeps only its top byte. Unequal
  /// ones then agree 1 time in 256, which adds a twentieth of a band to a comparison.
  struct KnownLine {
    KnownLine() = default;
    explicit KnownLine(const Sketch& sketch);

    Keys keys() const;
    bool is_nearly(const KnownLine& other) const;

    std::uint64_t shape = 0;
    std::array<std::uint32_t, indexed_bands> indexed{};
    std::array<std::uint8_t, band_count - indexed_bands> others{};
  };

  bool contains(const KnownLine& line, const Keys& keys) const;
  void index(std::uint32_t line, const Keys& keys);

  std::vector<KnownLine> lines_;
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

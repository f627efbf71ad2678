#pragma once

#include <cstdint>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

#include "sketch/minhash.h"

namespace faultline {

/// Lines packed end to end, each cut to what a sketch looks at and followed by LF. At most 4 GB.
class LineBatch {
 public:
  /// The most bytes that one line adds.
  static constexpr std::uint32_t max_line_bytes = max_sketched_bytes + 1;

  LineBatch() = default;
  /// Takes room for this many lines and bytes from `memory`, which must outlive the batch.
  LineBatch(std::size_t lines, std::size_t bytes, std::pmr::memory_resource& memory)
      : bytes_(&memory), offsets_(&memory) {
    bytes_.reserve(bytes);
    offsets_.reserve(lines + 1);
    offsets_.push_back(0);
  }

  void add(std::string_view line) {
    bytes_ += line.substr(0, max_sketched_bytes);
    bytes_ += '\n';
    offsets_.push_back(static_cast<std::uint32_t>(bytes_.size()));
  }

  void clear() {
    bytes_.clear();
    offsets_.resize(1);
  }

  std::size_t size() const { return offsets_.size() - 1; }
  std::string_view operator[](std::size_t i) const {
    return {bytes_.data() + offsets_[i], offsets_[i + 1] - offsets_[i] - 1};
  }

  std::string_view bytes() const { return bytes_; }
  /// Line i and its LF are [offsets()[i], offsets()[i + 1]). A line may hold other LFs too.
  const std::pmr::vector<std::uint32_t>& offsets() const { return offsets_; }

 private:
  std::pmr::string bytes_;
  std::pmr::vector<std::uint32_t> offsets_{0};
};

/// The lines that a SketchStream takes at once, divided into consecutive groups. A line is a repeat
/// only of another in its own group, so the logs of many jobs can share a chunk.
class Chunk {
 public:
  struct Limits {
    std::uint32_t lines;
    std::uint32_t bytes;
  };
  static constexpr std::uint32_t max_group_ends = 4096;

  /// A chunk on the heap, which grows as it is filled.
  explicit Chunk(Limits limits) : limits_(limits) {}
  /// A chunk that takes all its room from `memory` at once. `memory` must outlive it.
  Chunk(Limits limits, std::pmr::memory_resource& memory)
      : limits_(limits), lines_(limits.lines, limits.bytes, memory), group_ends_(&memory) {
    group_ends_.reserve(max_group_ends);
  }

  /// Whether another line or group might pass a limit. If so, neither may be added.
  bool is_full() const {
    return lines_.size() == limits_.lines || group_ends_.size() == max_group_ends ||
           lines_.bytes().size() + LineBatch::max_line_bytes > limits_.bytes;
  }
  void add(std::string_view line) { lines_.add(line); }
  void end_group() { group_ends_.push_back(static_cast<std::uint32_t>(lines_.size())); }
  void clear() {
    lines_.clear();
    group_ends_.clear();
  }

  const LineBatch& lines() const { return lines_; }
  /// Group g is the lines before `group_ends()[g]` that are in no earlier group. The lines after
  /// the last end are one more group.
  const std::pmr::vector<std::uint32_t>& group_ends() const { return group_ends_; }

 private:
  Limits limits_;
  LineBatch lines_;
  std::pmr::vector<std::uint32_t> group_ends_;
};

}  // namespace faultline

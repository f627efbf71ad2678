#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sketch/minhash.h"

namespace faultline {

inline bool operator==(const Sketch& a, const Sketch& b) {
  return a.shape == b.shape && std::equal(a.bands, a.bands + band_count, b.bands);
}

/// Lines packed end to end, each cut to what a sketch looks at. At most 4 GB.
class LineBatch {
 public:
  void add(std::string_view line) {
    bytes_ += line.substr(0, max_sketched_bytes);
    offsets_.push_back(static_cast<std::uint32_t>(bytes_.size()));
  }

  void clear() {
    bytes_.clear();
    offsets_.resize(1);
  }

  std::size_t size() const { return offsets_.size() - 1; }
  std::string_view operator[](std::size_t i) const {
    return {bytes_.data() + offsets_[i], offsets_[i + 1] - offsets_[i]};
  }

  const std::string& bytes() const { return bytes_; }
  /// Line i is [offsets()[i], offsets()[i + 1]).
  const std::vector<std::uint32_t>& offsets() const { return offsets_; }

 private:
  std::string bytes_;
  std::vector<std::uint32_t> offsets_{0};
};

/// Which sketches a caller needs.
enum class Keep : std::uint8_t {
  /// One for each line, in order.
  every_line,
  /// One for each distinct Sketch::shape other than 0, sorted by shape. Logs repeat themselves, so
  /// this is far less to compute and to copy.
  distinct_shapes,
};

/// Turns the sketches of every line into those that Keep::distinct_shapes asks for.
inline void keep_distinct(std::vector<Sketch>& sketches) {
  // NOLINTBEGIN(modernize-use-ranges): nvcc reads this header as C++17
  std::sort(sketches.begin(), sketches.end(),
            [](const Sketch& a, const Sketch& b) { return a.shape < b.shape; });
  const auto end = std::unique(sketches.begin(), sketches.end(),
                               [](const Sketch& a, const Sketch& b) { return a.shape == b.shape; });
  // NOLINTEND(modernize-use-ranges)
  sketches.erase(end, sketches.end());
  if (!sketches.empty() && sketches.front().shape == 0) sketches.erase(sketches.begin());
}

/// A kernel that masks and sketches lines. All kernels give the same bits. For one thread at a
/// time.
class Sketcher {
 public:
  Sketcher() = default;
  virtual ~Sketcher() = default;
  Sketcher(const Sketcher&) = delete;
  Sketcher& operator=(const Sketcher&) = delete;

  /// The kernel's name, such as "simd (AVX2)".
  virtual std::string name() const = 0;
  /// How many lines the kernel is best given at once.
  virtual std::size_t batch_lines() const { return std::size_t{1} << 13U; }
  /// Replaces the contents of `sketches` with the sketches of `lines` that `keep` asks for.
  virtual void sketch(const LineBatch& lines, Keep keep, std::vector<Sketch>& sketches) = 0;
};

/// The plain kernel, which is the reference that the others are tested against.
std::unique_ptr<Sketcher> make_scalar_sketcher();
/// A kernel that uses the widest SIMD instructions that this processor has.
std::unique_ptr<Sketcher> make_simd_sketcher();

}  // namespace faultline

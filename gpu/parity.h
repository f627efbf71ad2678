// The inputs on which a sketcher must equal the scalar reference, chosen at the kernel's edges.
#pragma once

#include <array>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/kernel.h"
#include "gpu/pipeline.h"

namespace faultline::gpu {

/// The same log-like lines every time, of about 80 bytes. One in four has a shape of its own.
inline LineBatch sample_lines(std::size_t count) {
  constexpr std::array<std::string_view, 12> pieces{"error",
                                                    "status 404",
                                                    "/tmp/build/src/kiln.cpp:12",
                                                    "0x7f3a2c10",
                                                    "took 1.5 ms",
                                                    "== ",
                                                    "‘naïve’",
                                                    "https://example.org/a?b=1",
                                                    "float16",
                                                    "[ RUN      ]",
                                                    "Building object",
                                                    "\t\xFF\xE2"};
  std::mt19937 dice(1);
  LineBatch lines;
  while (lines.size() < count) {
    std::minstd_rand shape(1 + (dice() % 4 == 0 ? dice() : dice() % 200));
    std::string line;
    for (auto n = shape() % 13; n > 0; --n) line.append(pieces[shape() % pieces.size()]) += ' ';
    lines.add(line + std::to_string(dice() % 100'000));
  }
  return lines;
}

inline LineBatch repeated(const std::vector<std::string>& lines, std::size_t times) {
  LineBatch batch;
  for (std::size_t i = 0; i < times * lines.size(); ++i) batch.add(lines[i % lines.size()]);
  return batch;
}

/// The names of the cases in which `sketcher` differs from the scalar reference.
inline std::vector<std::string> parity_failures(Sketcher& sketcher) {
  std::string many_words;
  for (char c = 'a'; many_words.size() < std::size_t{2} * max_sketched_bytes;
       c = c == 'z' ? 'a' : char(c + 1)) {
    many_words += {c, c, ' '};
  }
  std::string all_bytes;
  for (int byte = 0; byte < 256; ++byte) all_bytes += {static_cast<char>(byte), 'a'};

  const std::vector<std::pair<std::string, LineBatch>> cases{
      {"no line", {}},
      {"one line", sample_lines(1)},
      {"empty lines", repeated({""}, 40)},
      {"every byte", repeated({all_bytes, "cut \xE2"}, 3)},
      {"over-long lines, past the staged text",
       repeated({many_words, std::string(600, 'x') + " y", "", "z"}, 20)},
      {"one less than a warp", sample_lines(warp_size - 1)},
      {"one more than a warp", sample_lines(warp_size + 1)},
      {"one more than a block", sample_lines(warps_per_block * warp_size + 1)},
      {"one chunk", sample_lines(chunk_lines)},
      {"one more than two chunks", sample_lines(2 * chunk_lines + 1)}};

  std::vector<std::string> failures;
  std::vector<Sketch> expected;
  std::vector<Sketch> actual;
  for (const auto& [name, lines] : cases) {
    make_scalar_sketcher()->sketch(lines, Keep::every_line, expected);
    sketcher.sketch(lines, Keep::every_line, actual);
    if (actual != expected) failures.push_back(name);
    keep_distinct(expected);
    sketcher.sketch(lines, Keep::distinct_shapes, actual);
    if (actual != expected) failures.push_back(name + ", distinct shapes");
  }
  return failures;
}

}  // namespace faultline::gpu

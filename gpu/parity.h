// The inputs on which a sketcher must equal the scalar reference, chosen at the kernel's edges.
#pragma once

#include <array>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/kernel.h"
#include "sketch/sketch_feed.h"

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

using SketchesByGroup = std::vector<std::vector<Sketch>>;

/// What a SketchFeed gives for the lines in groups of `group_lines`, then a group of the rest.
inline SketchesByGroup fed_in_groups(SketchFeed& feed, const LineBatch& lines,
                                     std::size_t group_lines) {
  SketchesByGroup groups;
  const auto take = [&](std::span<const Sketch* const> sketches) {
    groups.emplace_back();
    for (const Sketch* sketch : sketches) groups.back().push_back(*sketch);
  };
  for (std::size_t i = 0; i < lines.size(); ++i) {
    feed.add(lines[i]);
    if ((i + 1) % group_lines == 0) feed.end_group(take);
  }
  feed.end_group(take);
  feed.flush();
  return groups;
}

/// The same, worked out from the sketch of every line with no feed or stream.
inline SketchesByGroup distinct_in_groups(const std::vector<Sketch>& lines,
                                          std::size_t group_lines) {
  std::vector<std::map<std::uint64_t, Sketch>> by_shape(lines.size() / group_lines + 1);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].shape != 0) by_shape[i / group_lines].emplace(lines[i].shape, lines[i]);
  }
  SketchesByGroup groups(by_shape.size());
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const auto& [shape, sketch] : by_shape[group]) groups[group].push_back(sketch);
  }
  return groups;
}

/// The names of the cases in which `sketcher` differs from the scalar reference. `chunk_lines` is
/// the most that one of its chunks holds.
inline std::vector<std::string> parity_failures(Sketcher& sketcher, std::size_t chunk_lines) {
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
      {"one masked token, whose hash is a group's number", repeated({"1", "/a/b/"}, 40)},
      {"every byte", repeated({all_bytes, "cut \xE2"}, 3)},
      {"over-long lines, past the staged text",
       repeated({many_words, std::string(600, 'x') + " y", "", "z"}, 20)},
      {"one less than a warp", sample_lines(warp_size - 1)},
      {"one more than a warp", sample_lines(warp_size + 1)},
      {"one more than a block", sample_lines(threads_per_block + 1)},
      {"one chunk", sample_lines(chunk_lines)},
      {"chunks that are full of bytes", repeated({many_words, "z" + many_words}, chunk_lines / 4)},
      {"each buffer used twice", sample_lines(4 * chunk_lines + 1)}};

  std::vector<std::string> failures;
  std::vector<Sketch> expected;
  std::vector<Sketch> actual;
  SketchFeed feed(sketcher);
  for (const auto& [name, lines] : cases) {
    make_scalar_sketcher()->sketch(lines, expected);
    sketcher.sketch(lines, actual);
    if (actual != expected) failures.push_back(name);
    for (const std::size_t size : {std::size_t{7}, chunk_lines, 3 * chunk_lines - 1}) {
      if (fed_in_groups(feed, lines, size) != distinct_in_groups(expected, size)) {
        failures.push_back(name + ", in groups of " + std::to_string(size));
      }
    }
  }
  return failures;
}

}  // namespace faultline::gpu

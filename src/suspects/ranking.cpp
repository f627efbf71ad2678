#include "suspects/ranking.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "base/text.h"
#include "model/source_files.h"
#include "suspects/mentions.h"

namespace faultline {
namespace {

/// A way in which a change can bear on a failure.
struct OverlapKind {
  double weight;
  /// Follows "It changed X".
  std::string_view clause;
};

constexpr OverlapKind raising_line{10, "where the error was raised"};
constexpr OverlapKind raising_function{7, "in which the error was raised"};
constexpr OverlapKind calling_function{6, "which is on the stack"};
constexpr OverlapKind failing_test{4, "which is a test that fails"};
constexpr OverlapKind file_on_stack{2, "which the stack passes through"};
constexpr OverlapKind file_of_test{0.5, "which holds a test that fails"};
constexpr OverlapKind function_in_test{5, "which a failing test is named after"};
constexpr OverlapKind function_in_suite{2, "which a failing suite is named after"};
constexpr OverlapKind word_in_test{1.5, "whose name shares a word with a failing test's"};
constexpr OverlapKind function_in_error{4, "which the error names"};
constexpr OverlapKind function_in_source{4, "which the code on the stack uses"};
constexpr OverlapKind class_in_source{1, "which the code on the stack uses"};
constexpr OverlapKind class_in_test{1.5, "which a failing test is named after"};
constexpr OverlapKind class_in_error{1.5, "which the error names"};
constexpr OverlapKind file_in_test{2, "which a failing test is named after"};
constexpr OverlapKind file_in_error{3, "which the error names"};
constexpr OverlapKind dependency_list{4, "and a dependency is what failed"};

/// A commit with a lower score is not named.
constexpr double min_score = 1;
/// Nor is one with less than this part of the best score.
constexpr double min_part_of_best = 0.4;
constexpr std::size_t max_suspects = 3;
constexpr std::size_t max_evidence = 3;

struct Overlap {
  const OverlapKind* kind;
  /// What was changed, such as "Cart.total in shop/cart.py".
  std::string subject;

  auto operator<=>(const Overlap&) const = default;
};

/// A commit's overlaps, each with the number of failures that have it.
using Overlaps = std::map<Overlap, std::size_t>;

bool has_path(const TracedFailure::Paths& paths, const FileDiff& file) {
  return std::ranges::count(paths, file.path) > 0;
}

bool lists_dependencies(std::string_view path) {
  const std::string_view name = file_name_of(path);
  return name.starts_with("requirements") || contains_any(name, {".lock", "-lock."}) ||
         is_any_of(name, {"pyproject.toml", "setup.py", "setup.cfg", "package.json", "go.mod",
                          "Cargo.toml", "Gemfile", "pom.xml", "build.gradle", "vcpkg.json"});
}

/// Returns a line's number before the edits, or nothing if they wrote the line.
std::optional<std::int64_t> line_before(std::span<const LineEdit> edits, std::int64_t line) {
  std::int64_t earlier = line;
  for (const LineEdit& edit : edits) {
    if (line < edit.line) break;
    if (line - edit.line < edit.added) return std::nullopt;
    earlier += std::int64_t{edit.removed} - edit.added;
  }
  return earlier;
}

/// Finds the overlaps of each commit. It must be given the commits newest first.
class OverlapFinder {
 public:
  explicit OverlapFinder(std::span<const TracedFailure> failures)
      : failures_(failures), mentions_(failures) {}

  Overlaps find(const CommitDiff& commit) {
    found_.clear();
    for (const FileDiff& file : commit.files) {
      for (const TracedFailure& traced : failures_) {
        for (const Overlap& overlap : overlaps_with(traced, file)) ++found_[overlap];
      }
      if (!is_test_file(file.path)) add_mentions(file);
    }
    return found_;
  }

 private:
  std::set<Overlap> overlaps_with(const TracedFailure& traced, const FileDiff& file) {
    std::set<Overlap> overlaps;
    if (wrote_raising_line(traced, file)) {
      overlaps.insert({&raising_line, fmt::format("line {} of {}", traced.line, file.path)});
    }
    const bool is_test = is_test_file(file.path);
    for (const TracedFailure::Frame& frame : traced.frames) {
      if (!has_path(frame.files, file)) continue;
      overlaps.insert({is_test ? &file_of_test : &file_on_stack, file.path});
      const OverlapKind* kind =
          &frame == &traced.frames.front() ? &raising_function : &calling_function;
      if (is_test && contains(traced.failure.test, frame.function)) kind = &failing_test;
      for (const std::string& definition : file.definitions) {
        if (definition.substr(definition.rfind('.') + 1) != frame.function) continue;
        overlaps.insert({kind, concat({definition, " in ", file.path})});
      }
    }
    if (overlaps.empty() && has_path(traced.named_files, file)) {
      overlaps.insert({&file_in_error, file.path});
    }
    if (traced.failure.kind == Kind::dependency && lists_dependencies(file.path)) {
      overlaps.insert({&dependency_list, file.path});
    }
    return overlaps;
  }

  /// Follows the line back through the commits, as `git blame` does.
  bool wrote_raising_line(const TracedFailure& traced, const FileDiff& file) {
    if (traced.line == 0 || !has_path(traced.reported_in, file)) return false;
    auto& line = raising_lines_.try_emplace({&traced, file.path}, traced.line).first->second;
    if (!line) return false;
    line = line_before(file.edits, *line);
    return !line;
  }

  void add_mentions(const FileDiff& file) {
    using enum Mentions::Place;
    const auto in_test = [&](std::string_view name) {
      return std::max(mentions_.count(test, name), mentions_.count(suite, name));
    };
    add(file_in_test, file.path, in_test(before(file_name_of(file.path), ".")));
    for (const std::string& definition : file.definitions) {
      std::vector<std::string_view> names = split(definition, ".");
      if (names.empty()) continue;
      const std::string subject = concat({definition, " in ", file.path});
      const std::size_t named_after = mentions_.count(test, names.back());
      add(function_in_test, subject, named_after);
      if (named_after == 0) {
        add(function_in_suite, subject, mentions_.count(suite, names.back()));
        add(word_in_test, subject, mentions_.count_by_word(names.back()));
      }
      add(function_in_error, subject, mentions_.count(error, names.back()));
      // A function on the stack is always called by the frame before it, which tells nothing more.
      if (!found_.contains({&raising_function, subject}) &&
          !found_.contains({&calling_function, subject})) {
        const bool is_constructor = names.size() > 1 && names.back() == "__init__";
        add(function_in_source, subject,
            mentions_.count(source, names.end()[is_constructor ? -2 : -1]));
      }
      names.pop_back();
      for (const std::string_view outer : names) {
        add(class_in_test, concat({outer, " in ", file.path}), in_test(outer));
        add(class_in_source, concat({outer, " in ", file.path}), mentions_.count(source, outer));
        add(class_in_error, concat({outer, " in ", file.path}), mentions_.count(error, outer));
      }
    }
  }

  void add(const OverlapKind& kind, const std::string& subject, std::size_t failures) {
    if (failures > 0) found_[{&kind, subject}] = failures;
  }

  std::span<const TracedFailure> failures_;
  Mentions mentions_;
  /// For a failure and a file, the number that its raising line has in the next commit to be given.
  /// It is absent once the commit that wrote the line has been found.
  std::map<std::pair<const TracedFailure*, std::string>, std::optional<std::int64_t>>
      raising_lines_;
  Overlaps found_;
};

/// `sharers` counts the commits that have each overlap.
Suspect score_commit(const CommitDiff& commit, const Overlaps& overlaps, const Overlaps& sharers,
                     std::size_t failure_count) {
  struct Valued {
    double value;
    std::string sentence;
    const OverlapKind* kind;
  };
  std::vector<Valued> valued;
  valued.reserve(overlaps.size());
  for (const auto& [overlap, failures] : overlaps) {
    const double reach = std::sqrt(double(failures) / double(failure_count));
    valued.push_back({overlap.kind->weight * reach / double(sharers.at(overlap)),
                      fmt::format("It changed {}, {}.", overlap.subject, overlap.kind->clause),
                      overlap.kind});
  }
  std::ranges::sort(valued, [](const Valued& one, const Valued& other) {
    return std::tie(other.value, one.sentence) < std::tie(one.value, other.sentence);
  });
  Suspect suspect{commit.commit, commit.author, commit.subject};
  std::set<const OverlapKind*> counted_kinds;
  for (Valued& each : valued) {
    if (!counted_kinds.insert(each.kind).second) continue;
    suspect.score += each.value;
    if (suspect.evidence.size() < max_evidence) {
      suspect.evidence.push_back(std::move(each.sentence));
    }
  }
  return suspect;
}

}  // namespace

std::vector<Suspect> rank_suspects(std::span<const CommitDiff> range,
                                   std::span<const TracedFailure> failures) {
  OverlapFinder finder(failures);
  std::vector<Overlaps> overlaps;
  overlaps.reserve(range.size());
  Overlaps sharers;
  for (const CommitDiff& commit : range) {
    overlaps.push_back(finder.find(commit));
    for (const auto& [overlap, count] : overlaps.back()) ++sharers[overlap];
  }
  std::vector<Suspect> suspects;
  suspects.reserve(range.size());
  for (std::size_t i = 0; i < range.size(); ++i) {
    suspects.push_back(score_commit(range[i], overlaps[i], sharers, failures.size()));
  }
  if (suspects.size() == 1) {
    suspects.front().evidence.emplace_back("It is the only commit since the last good one.");
    return suspects;
  }
  std::ranges::stable_sort(suspects, std::greater{}, &Suspect::score);
  const double needed =
      suspects.empty() ? min_score : std::max(min_score, suspects.front().score * min_part_of_best);
  std::erase_if(suspects, [&](const Suspect& suspect) { return suspect.score < needed; });
  suspects.resize(std::min(suspects.size(), max_suspects));
  return suspects;
}

}  // namespace faultline

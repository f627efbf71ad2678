// What commits changed. No source text is kept: only paths, line numbers and names.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace faultline {

/// Lines of a file that replaced others. Either count may be 0.
struct LineEdit {
  /// The number of the first added line, or of the line after the removed ones, in the new file.
  std::uint32_t line = 0;
  std::uint32_t added = 0;
  std::uint32_t removed = 0;

  bool operator==(const LineEdit&) const = default;
};

struct FileDiff {
  /// From the repository's root.
  std::string path;
  /// The functions and classes that hold the edits, each after those around it: "Cart.total".
  std::set<std::string> definitions;
  /// In the order of their lines. Empty if only the path is known.
  std::vector<LineEdit> edits;
};

/// What a commit changed since its first parent, or what a pull request changed since its base.
struct CommitDiff {
  std::string commit;
  std::string parent;
  std::string author;
  std::string subject;
  std::vector<FileDiff> files;
};

/// The commits after `base`, up to and including `head`.
struct CommitRange {
  /// A longer range is not read or ranked.
  static constexpr std::size_t max_commits = 200;

  std::string base;
  std::string head;
  /// Whether the range counts as one diff, and not as one for each commit.
  bool is_pull_request = false;

  bool operator==(const CommitRange&) const = default;
};

/// Reads the hunks of one file's unified diff. It knows a definition from a hunk's heading or from
/// the lines that the hunk shows, so more context gives more exact names.
class PatchReader {
 public:
  explicit PatchReader(std::string path) : diff_{.path = std::move(path)} {}

  /// Takes the next line, without its line feed. Lines before the first hunk are ignored.
  void read(std::string_view line);
  FileDiff finish() && { return std::move(diff_); }

 private:
  struct OpenDefinition {
    std::size_t indent;
    std::string name;
  };

  void follow_nesting(std::string_view source);
  void note_edit(bool is_addition);

  FileDiff diff_;
  /// The definitions around the present line, outermost first.
  std::vector<OpenDefinition> open_;
  /// The number, in the new file, of the next line; 0 before the first hunk.
  std::uint32_t next_line_ = 0;
  bool is_in_edit_ = false;
};

}  // namespace faultline

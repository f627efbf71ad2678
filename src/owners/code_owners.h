// A CODEOWNERS file, read and matched as GitHub does.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace faultline {

/// Where a repository may keep the file. The first that exists counts.
constexpr std::array<std::string_view, 3> code_owners_locations{".github/CODEOWNERS", "CODEOWNERS",
                                                                "docs/CODEOWNERS"};

/// The file as UTF-8 with LF line ends and no byte order mark. Throws Error if it is not text, or
/// is too large for GitHub to load.
std::string clean_code_owners(std::string_view bytes);

class CodeOwners {
 public:
  static constexpr std::size_t max_bytes = 3 << 20;

  struct Rule {
    std::size_t line = 0;
    /// As it is written.
    std::string pattern;
    /// Empty for a rule that leaves its files without an owner.
    std::vector<std::string> owners;
    /// A glob for each component of a path, from the root. "**" stands for any number of them.
    std::vector<std::string> globs;
  };

  /// A line with invalid syntax. It has no effect.
  struct SkippedLine {
    std::size_t line = 0;
    std::string reason;
  };

  /// Throws Error as `clean_code_owners` does.
  explicit CodeOwners(std::string_view bytes);

  /// The last rule that matches a file, whose path starts at the repository's root; or null.
  const Rule* rule_for(std::string_view path) const;

  const std::vector<Rule>& rules() const { return rules_; }
  const std::vector<SkippedLine>& skipped_lines() const { return skipped_lines_; }
  /// Every owner that a rule names, sorted, in its first spelling.
  std::vector<std::string> owners() const;

 private:
  void read_line(std::string_view text, std::size_t number);

  std::vector<Rule> rules_;
  std::vector<SkippedLine> skipped_lines_;
};

}  // namespace faultline

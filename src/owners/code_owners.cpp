#include "owners/code_owners.h"

#include <fnmatch.h>
#include <algorithm>
#include <map>
#include <ranges>
#include <span>

#include "base/escaping.h"
#include "base/text.h"
#include "faultline/error.h"
#include "model/owner_names.h"

namespace faultline {
namespace {

constexpr std::string_view any_folders = "**";

/// Removes and returns a line's pattern, which ends at the first blank with no backslash before it.
std::string_view consume_pattern(std::string_view& line) {
  bool is_escaped = false;
  return consume_while(line, [&](char c) {
    const bool is_part = is_escaped || !is_blank(c);
    is_escaped = !is_escaped && c == '\\';
    return is_part;
  });
}

/// Why GitHub refuses a pattern, or empty if it does not.
std::string_view fault_in_pattern(std::string_view pattern) {
  if (pattern.starts_with('!')) return "a pattern cannot be negated with !";
  if (pattern.starts_with("\\#")) return "a pattern cannot start with #, even after a backslash";
  if (contains(pattern, "***")) return "a pattern cannot have three stars in a row";
  if (contains(replace_all(pattern, "\\[", ""), "[")) return "a pattern cannot have a [ ] range";
  return {};
}

std::vector<std::string> globs_of(std::string_view pattern) {
  const bool is_folder = consume_suffix(pattern, "/");
  if (pattern.empty()) return {};
  std::vector<std::string> globs;
  if (!contains(pattern, "/")) globs.emplace_back(any_folders);
  consume(pattern, "/");
  for (const std::string_view glob : split(pattern, "/")) globs.emplace_back(glob);
  if (globs.empty()) return {};
  // At the end, "**" stands for at least one name.
  if (globs.back() == any_folders) globs.emplace_back("*");
  if (is_folder) {
    globs.insert(globs.end(), {std::string(any_folders), "*"});
  } else if (globs.back() != "*") {
    // A folder that matches passes its owners on to all that is in it. Unlike in a .gitignore file,
    // "docs/*" is an exception, and covers only the files directly in docs.
    globs.emplace_back(any_folders);
  }
  return globs;
}

/// On a mismatch, only the latest "**" takes one more name, so the time is at most the product of
/// the two lengths.
bool globs_match(std::span<const std::string> globs, std::span<const std::string> names) {
  std::size_t glob = 0;
  std::size_t name = 0;
  std::size_t glob_to_retry = npos;
  std::size_t name_to_retry = 0;
  while (name < names.size()) {
    if (glob < globs.size() && globs[glob] == any_folders) {
      glob_to_retry = ++glob;
      name_to_retry = name;
    } else if (glob < globs.size() && fnmatch(globs[glob].c_str(), names[name].c_str(), 0) == 0) {
      ++glob;
      ++name;
    } else if (glob_to_retry != npos) {
      glob = glob_to_retry;
      name = ++name_to_retry;
    } else {
      return false;
    }
  }
  return std::ranges::all_of(globs.subspan(glob),
                             [](const std::string& rest) { return rest == any_folders; });
}

}  // namespace

std::string clean_code_owners(std::string_view bytes) {
  if (bytes.size() >= CodeOwners::max_bytes) {
    throw Error(Error::Code::too_large, "CODEOWNERS must be under 3 MB, as it must for GitHub");
  }
  if (bytes.find('\0') != npos) {
    throw Error(Error::Code::invalid, "CODEOWNERS is not UTF-8 text; is it saved as UTF-16?");
  }
  consume(bytes, "\xEF\xBB\xBF");
  return escape_controls(replace_all(replace_all(bytes, "\r\n", "\n"), "\r", "\n"));
}

CodeOwners::CodeOwners(std::string_view bytes) {
  const std::string text = clean_code_owners(bytes);
  std::size_t number = 0;
  for (const std::string_view line : split(text, "\n")) read_line(trim(line), ++number);
}

void CodeOwners::read_line(std::string_view text, std::size_t number) {
  constexpr std::size_t max_quoted_bytes = 80;
  if (text.empty() || text.starts_with('#')) return;
  Rule rule{.line = number, .pattern = std::string(consume_pattern(text))};
  if (const std::string_view fault = fault_in_pattern(rule.pattern); !fault.empty()) {
    skipped_lines_.push_back({number, std::string(fault)});
    return;
  }
  for (text = trim_left(text); !text.empty() && !text.starts_with('#'); text = trim_left(text)) {
    const std::string_view owner = consume_while(text, [](char c) { return !is_blank(c); });
    if (!is_owner_name(owner)) {
      skipped_lines_.push_back({number, why_not_an_owner(clip(owner, max_quoted_bytes))});
      return;
    }
    if (!has_owner(rule.owners, owner)) rule.owners.emplace_back(owner);
  }
  rule.globs = globs_of(rule.pattern);
  rules_.push_back(std::move(rule));
}

const CodeOwners::Rule* CodeOwners::rule_for(std::string_view path) const {
  const std::vector<std::string_view> views = split(path, "/");
  const std::vector<std::string> names(views.begin(), views.end());
  if (names.empty()) return nullptr;
  for (const Rule& rule : std::views::reverse(rules_)) {
    if (globs_match(rule.globs, names)) return &rule;
  }
  return nullptr;
}

std::vector<std::string> CodeOwners::owners() const {
  std::map<std::string, std::string> spellings;
  for (const Rule& rule : rules_) {
    for (const std::string& owner : rule.owners) spellings.try_emplace(to_lower(owner), owner);
  }
  const auto names = std::views::values(spellings);
  return {names.begin(), names.end()};
}

}  // namespace faultline

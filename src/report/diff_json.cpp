#include "report/diff_json.h"

#include <fmt/core.h>
#include <boost/json/parse.hpp>

#include "base/escaping.h"
#include "base/text.h"
#include "faultline/error.h"
#include "model/git_names.h"
#include "report/json_values.h"

namespace faultline {
namespace {

object file_diff_json(const FileDiff& file) {
  const auto edit_json = [](const LineEdit& edit) {
    return object{{"line", edit.line}, {"added", edit.added}, {"removed", edit.removed}};
  };
  return {{"path", escape_controls(file.path)},
          {"definitions", list_of(file.definitions)},
          {"edits", list_of(file.edits, edit_json)}};
}

[[noreturn]] void refuse_field(std::string_view field, std::string_view expected) {
  throw Error(Error::Code::invalid, fmt::format("'{}' must be {}", field, expected));
}

/// Returns null if `json` is no object or lacks the member.
const value& member_of(const value& json, std::string_view name) {
  static const value absent;
  const value* const member = json.is_object() ? json.get_object().if_contains(name) : nullptr;
  return member != nullptr ? *member : absent;
}

/// The first line of a text, cut to a length that suits a name. Null counts as empty.
std::string one_line_text(const value& json, std::string_view field) {
  constexpr std::size_t max_bytes = 1000;
  if (json.is_null()) return "";
  if (!json.is_string()) refuse_field(field, "text");
  return std::string(trim_space(clip(before(json.get_string(), "\n"), max_bytes)));
}

std::string text_member(const value& json, std::string_view name) {
  return one_line_text(member_of(json, name), name);
}

std::span<const value> list_member(const value& json, std::string_view name) {
  const value& list = member_of(json, name);
  if (list.is_null()) return {};
  if (!list.is_array()) refuse_field(name, "a list");
  return {list.get_array().data(), list.get_array().size()};
}

std::uint32_t count_member(const value& json, std::string_view name) {
  boost::json::error_code error;
  const auto count = member_of(json, name).to_number<std::uint32_t>(error);
  if (error) refuse_field(name, "a whole number");
  return count;
}

std::string hash_member(const value& json, std::string_view name) {
  std::string hash = clean_commit(text_member(json, name));
  if (!is_commit_hash(hash)) refuse_field(name, "a commit's hash");
  return hash;
}

FileDiff file_diff_from(const value& json) {
  FileDiff file{.path = text_member(json, "path")};
  if (file.path.empty()) refuse_field("path", "a file's path");
  for (const value& name : list_member(json, "definitions")) {
    file.definitions.insert(one_line_text(name, "definitions"));
  }
  file.definitions.erase("");
  for (const value& edit : list_member(json, "edits")) {
    file.edits.push_back(
        {count_member(edit, "line"), count_member(edit, "added"), count_member(edit, "removed")});
  }
  std::ranges::stable_sort(file.edits, {}, &LineEdit::line);
  return file;
}

}  // namespace

// To git, paths and names are bytes; `escape_controls` makes them the UTF-8 that JSON needs.
std::string diffs_to_json(std::span<const CommitDiff> diffs) {
  return document({{"commits", list_of(diffs, [](const CommitDiff& diff) {
                      return object{{"commit", diff.commit},
                                    {"parent", diff.parent},
                                    {"author", escape_controls(diff.author)},
                                    {"subject", escape_controls(diff.subject)},
                                    {"files", list_of(diff.files, file_diff_json)}};
                    })}});
}

std::vector<CommitDiff> diffs_from_json(std::string_view text) {
  consume(text, "\xEF\xBB\xBF");
  boost::json::error_code error;
  const value json = boost::json::parse(text, error);
  if (error) throw Error(Error::Code::invalid, "the body is not JSON: " + error.message());
  const std::span<const value> commits = list_member(json, "commits");
  if (commits.empty() || commits.size() > CommitRange::max_commits) {
    refuse_field("commits", fmt::format("a list of 1 to {} commits", CommitRange::max_commits));
  }
  std::vector<CommitDiff> diffs;
  diffs.reserve(commits.size());
  for (const value& commit : commits) {
    diffs.push_back({hash_member(commit, "commit"), hash_member(commit, "parent"),
                     text_member(commit, "author"), text_member(commit, "subject")});
    for (const value& file : list_member(commit, "files")) {
      diffs.back().files.push_back(file_diff_from(file));
    }
  }
  return diffs;
}

}  // namespace faultline

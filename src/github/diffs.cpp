#include "github/diffs.h"

#include <fmt/core.h>
#include <algorithm>

#include "model/git_names.h"

namespace faultline::github {
namespace {

/// GitHub leaves out the patch of a binary file or a very large one.
void add_changed_file(Json file, CommitDiff& diff) {
  PatchReader reader(std::string(text_at(file, "/filename")));
  for (const std::string_view line : split(text_at(file, "/patch"), "\n")) reader.read(line);
  diff.files.push_back(std::move(reader).finish());
  const std::string_view former_path = text_at(file, "/previous_filename");
  if (!former_path.empty()) diff.files.push_back({.path = std::string(former_path)});
}

/// Picks, from a comparison's commits, those that lead by first parents from head to base.
std::vector<CommitDiff> first_parent_commits(const std::vector<Json>& commits,
                                             const CommitRange& range) {
  std::vector<CommitDiff> diffs;
  for (std::string next = range.head; !is_same_commit(next, range.base);
       next = diffs.back().parent) {
    const auto found = std::ranges::find_if(
        commits, [&](Json commit) { return is_same_commit(text_at(commit, "/sha"), next); });
    if (found == commits.end() || diffs.size() == CommitRange::max_commits) return {};
    diffs.push_back({std::string(text_at(*found, "/sha")),
                     std::string(text_at(*found, "/parents/0/sha")),
                     std::string(text_at(*found, "/commit/author/name")),
                     std::string(before(text_at(*found, "/commit/message"), "\n"))});
  }
  return diffs;
}

}  // namespace

std::vector<CommitDiff> fetch_diffs(Api& api, std::string_view repository,
                                    const CommitRange& range) {
  // Without paging, this lists up to 250 commits, and up to 300 files that they changed together.
  const Json comparison =
      api.get(fmt::format("/repos/{}/compare/{}...{}", repository, escape_in_url(range.base),
                          escape_in_url(range.head)));
  if (range.is_pull_request) {
    CommitDiff diff{.commit = range.head, .parent = range.base};
    for (const Json file : items_at(comparison, "/files")) add_changed_file(file, diff);
    return {diff};
  }
  std::vector<CommitDiff> diffs = first_parent_commits(items_at(comparison, "/commits"), range);
  for (CommitDiff& diff : diffs) {
    api.for_each(fmt::format("/repos/{}/commits/{}", repository, escape_in_url(diff.commit)),
                 "/files", [&](Json file) { add_changed_file(file, diff); });
  }
  return diffs;
}

}  // namespace faultline::github

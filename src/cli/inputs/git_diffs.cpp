#include "cli/inputs/git_diffs.h"

#include <fmt/core.h>
#include <array>
#include <cstdio>
#include <functional>
#include <memory>
#include <optional>

#include "base/text.h"
#include "faultline/error.h"
#include "model/git_names.h"

namespace faultline::cli {
namespace {

/// These ask for whole functions as context, and override any setting that changes a patch's form.
constexpr std::string_view git_patch_options =
    "--patch --function-context --no-color --no-renames --no-ext-diff --no-textconv --no-relative "
    "--submodule=short --src-prefix=a/ --dst-prefix=b/";

/// Runs git, and calls `visit` with the start of each line that it prints. Throws Error if it
/// fails.
void run_git(const std::string& folder, std::string_view arguments,
             const std::function<void(std::string_view)>& visit) {
  const std::string command =
      fmt::format("git -C {} -c core.quotePath=false {} 2>&1", shell_quote(folder), arguments);
  // NOLINTNEXTLINE(cert-env33-c): the folder is quoted, and the arguments hold only hashes.
  std::unique_ptr<FILE, int (*)(FILE*)> git(popen(command.c_str(), "r"), pclose);
  if (!git) throw Error(Error::Code::unavailable, "git could not be started");
  constexpr std::size_t max_line_bytes = 8192;
  std::array<char, max_line_bytes> buffer{};
  std::string complaint;
  for (bool starts_line = true; std::fgets(buffer.data(), buffer.size(), git.get()) != nullptr;) {
    std::string_view line = buffer.data();
    const bool ends_line = consume_suffix(line, "\n") || line.size() < buffer.size() - 1;
    if (!std::exchange(starts_line, ends_line)) continue;
    if (complaint.empty() || line.starts_with("fatal: ")) complaint = line;
    visit(line);
  }
  if (pclose(git.release()) != 0) throw Error(Error::Code::invalid, "git says: " + complaint);
}

/// Reads the output of `git log` or `git diff`, in which the files belong to the last of `diffs`.
class GitPatchReader {
 public:
  /// Begins each commit's heading, and separates its fields. No line of a patch starts with it.
  static constexpr std::string_view separator = "\x01";
  static constexpr std::string_view heading_format = "%x01%H %P%x01%an%x01%s";

  explicit GitPatchReader(std::vector<CommitDiff> diffs) : diffs_(std::move(diffs)) {}

  void read(std::string_view line) {
    if (consume(line, separator)) {
      end_file();
      // A braced list is evaluated in order. Of a merge's parents, only the first is kept.
      diffs_.push_back({std::string(consume_until(line, " ")),
                        std::string(before(consume_until(line, separator), " ")),
                        std::string(consume_until(line, separator)), std::string(line)});
    } else if (consume(line, "diff --git ") && !diffs_.empty()) {
      end_file();
      // Without renames, the line has one path twice, which may hold spaces.
      std::string_view path = after(line.substr(0, line.size() / 2), "a/");
      if (line.starts_with('"')) consume_suffix(path, "\"");
      file_.emplace(std::string(path));
    } else if (file_) {
      file_->read(line);
    }
  }

  std::vector<CommitDiff> finish() && {
    end_file();
    return std::move(diffs_);
  }

 private:
  void end_file() {
    if (file_) diffs_.back().files.push_back(std::move(*file_).finish());
    file_.reset();
  }

  std::vector<CommitDiff> diffs_;
  std::optional<PatchReader> file_;
};

std::vector<CommitDiff> read_git_patches(const std::string& folder, std::string_view arguments,
                                         std::vector<CommitDiff> diffs = {}) {
  GitPatchReader reader(std::move(diffs));
  run_git(folder, arguments, [&](std::string_view line) { reader.read(line); });
  return std::move(reader).finish();
}

}  // namespace

std::vector<CommitDiff> read_git_diffs(const std::string& folder, const CommitRange& range) {
  if (!is_commit_hash(range.base) || !is_commit_hash(range.head)) {
    throw Error(Error::Code::invalid, "the commits are not named by their hashes");
  }
  if (range.is_pull_request) {
    return read_git_patches(
        folder, fmt::format("diff {} {}...{} --", git_patch_options, range.base, range.head),
        {{.commit = range.head, .parent = range.base}});
  }
  const auto read_log = [&](std::string_view options) {
    return read_git_patches(
        folder, fmt::format("log --first-parent --no-show-signature --encoding=UTF-8 -n{} "
                            "--format={} {} {}..{} --",
                            CommitRange::max_commits, shell_quote(GitPatchReader::heading_format),
                            options, range.base, range.head));
  };
  // Listing the commits alone is quick, so a range that would be refused costs little.
  const std::vector<CommitDiff> listed = read_log("--no-patch");
  if (listed.empty() || !is_same_commit(listed.back().parent, range.base)) {
    throw Error(Error::Code::invalid,
                fmt::format("{} is not within {} first parents of {}", short_commit(range.base),
                            CommitRange::max_commits, short_commit(range.head)));
  }
  return read_log(concat({"--diff-merges=first-parent ", git_patch_options}));
}

}  // namespace faultline::cli

#include "suspects/bisect.h"

#include <fmt/core.h>

#include "base/escaping.h"
#include "base/pattern.h"
#include "base/text.h"
#include "model/git_names.h"

namespace faultline {
namespace {

constexpr std::string_view binary_placeholder = "<test binary>";

bool has_hashes(const CommitRange& range) {
  return is_commit_hash(range.base) && is_commit_hash(range.head);
}

/// Whether a shell reads the text as nothing but the words of one command. The parsers quote what
/// they take from a log, but a stored run may have come from another release or from a worker.
bool is_plain_command(std::string_view command) {
  static const Pattern words(R"(^(?:[\w./:=@%+, -]|'[^'\n]*'|\\')+$)");
  return words.matches(command) && escape_controls(command) == command;
}

/// The script that runs its arguments, and turns their status into one that `git bisect run`
/// understands: 0 is good, 1 bad, 125 skips the commit and 255 stops. Left alone, a crash would
/// stop the search.
std::string script_for(const Failure& failure, const BisectSetup& setup) {
  std::string script;
  if (!setup.build.empty()) script = fmt::format("{{ {}; }} || exit 125; ", setup.build);
  // With these, pytest says that it could not find or import the test.
  const bool is_pytest_test = failure.rerun.starts_with("pytest ") && contains(failure.test, "::");
  return concat({script, R"("$@"; case $? in 0) ;; )", is_pytest_test ? "[2-5]) exit 125;; " : "",
                 "12[67]) exit 255;; *) exit 1;; esac"});
}

/// git takes both ends of a range on trust, and names an innocent commit if the failure does not
/// happen on this machine, or always does. So the line first tries the bad end. It then begins the
/// search at the good end, where git stops if the script says that it is bad.
std::string with_start(const CommitRange& range, std::string_view script, std::string_view test) {
  return fmt::format(
      R"(git bisect start --first-parent {0} {1} -- && (set -- sh -c {2}{3}; )"
      R"(git checkout -q {0} || exit; "$@"; )"
      R"([ $? = 1 ] || {{ echo 'It does not fail here as it did in CI.'; exit 1; }}; )"
      R"sh(git checkout -q {1} && git bisect run "$@"))sh",
      short_commit(range.head), short_commit(range.base), shell_quote(script),
      test.empty() ? "" : concat({" sh ", test}));
}

}  // namespace

std::string compare_link(std::string_view job_url, const CommitRange& range) {
  static const Pattern github(R"(^(https?://[\w.:-]+/[\w.-]+/[\w.-]+)/actions/runs/\d)");
  static const Pattern gitlab(R"(^(https?://[\w.:/-]+?/-)/(?:jobs|pipelines)/\d)");
  auto found = github.find(job_url);
  if (!found) found = gitlab.find(job_url);
  if (!found || !has_hashes(range)) return "";
  return fmt::format("{}/compare/{}...{}", (*found)[1], range.base, range.head);
}

Bisection bisect_line(const CommitRange& range, const Failure& failure, const BisectSetup& setup) {
  if (!has_hashes(range)) return {.obstacle = "The commits are not named by their hashes."};
  if (failure.test.empty() && failure.kind == Kind::build) {
    if (setup.build.empty()) return {.obstacle = "To bisect, `faultline suspects` needs --build."};
    return {with_start(range, fmt::format("{{ {}; }} || exit 1", setup.build), "")};
  }
  std::string_view rerun = failure.rerun;
  const bool needs_binary = consume(rerun, binary_placeholder);
  if (!is_plain_command(rerun)) {
    return {.obstacle = "The log does not show a command that runs the failure again."};
  }
  if (needs_binary && (setup.build.empty() || setup.binary.empty())) {
    return {.obstacle = "To bisect, `faultline suspects` needs --build and --binary."};
  }
  if (rerun.starts_with("ctest ") && setup.build.empty()) {
    return {
        .obstacle =
            "To bisect, `faultline suspects` needs a --build that also enters the build folder."};
  }
  std::string program = needs_binary ? shell_quote(setup.binary) : "";
  // Python would take one commit's bytecode for another's, if both are checked out within a second.
  static const Pattern python(R"(^(?:\w+=\w+ )*(?:pytest|python3?) )");
  if (python.matches(rerun)) program = "env PYTHONDONTWRITEBYTECODE=1 ";
  return {with_start(range, script_for(failure, setup), concat({program, rerun}))};
}

}  // namespace faultline

#include "cli/args/ci_environment.h"

#include <cstdio>
#include <memory>

#include "base/json.h"
#include "base/text.h"
#include "cli/args/environment.h"
#include "github/actions.h"
#include "model/git_names.h"

namespace faultline::cli {
namespace {

/// The trunk commit that the checked-out merge of `head` was made on, which can be newer than the
/// base in GitHub's event. Empty if something else is checked out.
std::string base_of_checked_out_merge(std::string_view head) {
  // Unlike `git rev-parse HEAD^`, this works in the shallow clone that actions/checkout makes.
  // NOLINTNEXTLINE(cert-env33-c): the command is a constant.
  const std::unique_ptr<FILE, int (*)(FILE*)> git(
      popen("git cat-file commit HEAD 2>/dev/null", "r"), pclose);
  constexpr std::size_t bytes_to_read = 512;  // the parents come right after the tree
  std::string header(bytes_to_read, '\0');
  header.resize(git ? std::fread(header.data(), 1, header.size(), git.get()) : 0);
  std::vector<std::string_view> parents;
  for (std::string_view line : split(before(header, "\nauthor "), "\n")) {
    if (consume(line, "parent ")) parents.push_back(line);
  }
  return parents.size() == 2 && parents.back() == head ? std::string(parents.front()) : "";
}

Parameters fields_from_github() {
  simdjson::dom::parser parser;
  Json event;
  if (parser.load(environment("GITHUB_EVENT_PATH")).get(event) != simdjson::SUCCESS) {
    event = parser.parse(std::string("{}"));
  }
  const auto in_event = [&](std::string_view pointer) {
    return std::string(text_at(event, pointer));
  };
  Parameters fields{
      {"job", github::job_in_workflow(environment("GITHUB_WORKFLOW"), environment("GITHUB_JOB"))},
      {"attempt", environment("GITHUB_RUN_ATTEMPT")},
      {"platform", github::platform_of_runner(environment("RUNNER_OS"))},
      {"url", concat({environment("GITHUB_SERVER_URL"), "/", environment("GITHUB_REPOSITORY"),
                      "/actions/runs/", environment("GITHUB_RUN_ID")})}};
  if (const auto pr = number_at(event, "/pull_request/number")) {
    // For a pull request, GITHUB_SHA is a temporary merge commit. Webhooks name the head commit.
    const std::string head = in_event("/pull_request/head/sha");
    const std::string base = base_of_checked_out_merge(head);
    fields.insert(fields.end(), {{"pr", std::to_string(*pr)},
                                 {"commit", head},
                                 {"base", base.empty() ? in_event("/pull_request/base/sha") : base},
                                 {"branch", in_event("/pull_request/head/ref")}});
  } else {
    fields.insert(fields.end(),
                  {{"commit", environment("GITHUB_SHA")},
                   {"base", in_event("/merge_group/base_sha")},
                   {"commit_time", in_event("/head_commit/timestamp")},
                   {"branch", github::stored_branch_name(environment("GITHUB_EVENT_NAME"), "",
                                                         environment("GITHUB_REF_NAME"))}});
  }
  return fields;
}

Parameters fields_from_gitlab() {
  // The status is final only in after_script; before that it is "running".
  const std::string status = environment("CI_JOB_STATUS");
  return {{"job", environment("CI_JOB_NAME")},
          {"commit", first_in_environment({"CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", "CI_COMMIT_SHA"})},
          {"branch", environment("CI_COMMIT_REF_NAME")},
          {"pr", environment("CI_MERGE_REQUEST_IID")},
          {"base", first_in_environment(
                       {"CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA"})},
          {"outcome", is_any_of(status, {"success", "failed"}) ? status : ""},
          {"started_at", environment("CI_JOB_STARTED_AT")},
          {"commit_time", environment("CI_COMMIT_TIMESTAMP")},
          {"url", environment("CI_JOB_URL")}};
}

Parameters fields_from_jenkins() {
  // In a multibranch project, a job's name ends in its branch.
  std::string job = environment("JOB_NAME");
  if (!environment("BRANCH_NAME").empty()) job = job.substr(0, job.rfind('/'));
  return {{"job", job},
          {"commit", environment("GIT_COMMIT")},
          {"branch",
           clean_branch(first_in_environment({"CHANGE_BRANCH", "BRANCH_NAME", "GIT_BRANCH"}))},
          {"pr", to_number(environment("CHANGE_ID")) ? environment("CHANGE_ID") : ""},
          {"url", environment("BUILD_URL")}};
}

Parameters fields_from_ci() {
  if (environment("GITHUB_ACTIONS") == "true") return fields_from_github();
  if (environment("GITLAB_CI") == "true") return fields_from_gitlab();
  return environment("JENKINS_URL").empty() ? Parameters() : fields_from_jenkins();
}

std::string value_in(const Parameters& fields, std::string_view name) {
  const auto found = std::ranges::find_if(
      fields, [&](const auto& field) { return field.first == name && !field.second.empty(); });
  return found == fields.end() ? "" : found->second;
}

}  // namespace

Parameters add_fields_from_ci(Parameters given) {
  const Parameters from_ci = fields_from_ci();
  const std::string commit = clean_commit(value_in(given, "commit"));
  if (!commit.empty() && !is_same_commit(commit, value_in(from_ci, "commit"))) return given;
  for (const auto& field : from_ci) {
    if (!field.second.empty() && value_in(given, field.first).empty()) given.push_back(field);
  }
  return given;
}

}  // namespace faultline::cli

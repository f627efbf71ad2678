#include "cli/args/ci_environment.h"

#include <cstdio>
#include <memory>

#include "cli/args/settings.h"
#include "github/actions.h"
#include "model/git_names.h"

namespace faultline::cli {
namespace {

std::string first_of(std::initializer_list<std::string> variables) {
  for (const std::string& variable : variables) {
    if (std::string value = environment(variable); !value.empty()) return value;
  }
  return "";
}

/// The trunk commit that the checked-out merge of `head` was made on, which can be newer than the
/// base in GitHub's event. Empty if something else is checked out.
std::string base_of_checked_out_merge(std::string_view head) {
  // Unlike `git rev-parse HEAD^`, this works in the shallow clone that actions/checkout makes.
  // NOLINTNEXTLINE(cert-env33-c): the command is a constant.
  const std::unique_ptr<FILE, int (*)(FILE*)> git(
      popen("git cat-file commit HEAD 2>/dev/null", "r"), pclose);
  constexpr std::size_t bytes_with_parents = 512;
  std::string header(bytes_with_parents, '\0');
  header.resize(git ? std::fread(header.data(), 1, header.size(), git.get()) : 0);
  std::vector<std::string_view> parents;
  for (std::string_view line : split(before(header, "\nauthor "), "\n")) {
    if (consume(line, "parent ")) parents.push_back(line);
  }
  return parents.size() == 2 && parents.back() == head ? std::string(parents.front()) : "";
}

http::Parameters fields_of_github() {
  simdjson::dom::parser parser;
  Json event;
  if (parser.load(environment("GITHUB_EVENT_PATH")).get(event) != simdjson::SUCCESS) {
    event = parser.parse(std::string("{}"));
  }
  const auto in_event = [&](std::string_view pointer) {
    return std::string(text_at(event, pointer));
  };
  http::Parameters fields{
      {"job", github::job_in_workflow(environment("GITHUB_WORKFLOW"), environment("GITHUB_JOB"))},
      {"attempt", environment("GITHUB_RUN_ATTEMPT")},
      {"platform", github::platform_of_runner(environment("RUNNER_OS"))},
      {"url", concat({environment("GITHUB_SERVER_URL"), "/", environment("GITHUB_REPOSITORY"),
                      "/actions/runs/", environment("GITHUB_RUN_ID")})}};
  if (const auto pr = number_at(event, "/pull_request/number")) {
    // GITHUB_SHA is then a merge commit, which no webhook names.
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
                   {"branch", github::branch_to_file(environment("GITHUB_EVENT_NAME"), "",
                                                     environment("GITHUB_REF_NAME"))}});
  }
  return fields;
}

http::Parameters fields_of_gitlab() {
  // It says how the job went only in after_script.
  const std::string status = environment("CI_JOB_STATUS");
  return {
      {"job", environment("CI_JOB_NAME")},
      {"commit", first_of({"CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", "CI_COMMIT_SHA"})},
      {"branch", environment("CI_COMMIT_REF_NAME")},
      {"pr", environment("CI_MERGE_REQUEST_IID")},
      {"base", first_of({"CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA"})},
      {"outcome", is_any_of(status, {"success", "failed"}) ? status : ""},
      {"started_at", environment("CI_JOB_STARTED_AT")},
      {"commit_time", environment("CI_COMMIT_TIMESTAMP")},
      {"url", environment("CI_JOB_URL")}};
}

http::Parameters fields_of_jenkins() {
  // In a multibranch project, a job's name ends in its branch.
  std::string job = environment("JOB_NAME");
  if (!environment("BRANCH_NAME").empty()) job = job.substr(0, job.rfind('/'));
  return {{"job", job},
          {"commit", environment("GIT_COMMIT")},
          {"branch", clean_branch(first_of({"CHANGE_BRANCH", "BRANCH_NAME", "GIT_BRANCH"}))},
          {"pr", to_number(environment("CHANGE_ID")) ? environment("CHANGE_ID") : ""},
          {"url", environment("BUILD_URL")}};
}

http::Parameters fields_of_ci() {
  if (environment("GITHUB_ACTIONS") == "true") return fields_of_github();
  if (environment("GITLAB_CI") == "true") return fields_of_gitlab();
  return environment("JENKINS_URL").empty() ? http::Parameters() : fields_of_jenkins();
}

std::string value_in(const http::Parameters& fields, std::string_view name) {
  const auto found = std::ranges::find_if(
      fields, [&](const auto& field) { return field.first == name && !field.second.empty(); });
  return found == fields.end() ? "" : found->second;
}

}  // namespace

github::Account github_account_in_environment() {
  github::Account account{.token = first_of({"GH_TOKEN", "GITHUB_TOKEN"})};
  if (const std::string url = environment("GITHUB_API_URL"); !url.empty()) account.api_url = url;
  return account;
}

http::Parameters with_fields_of_ci(http::Parameters given) {
  const http::Parameters known = fields_of_ci();
  const std::string commit = clean_commit(value_in(given, "commit"));
  if (!commit.empty() && !is_same_commit(commit, value_in(known, "commit"))) return given;
  for (const auto& field : known) {
    if (!field.second.empty() && value_in(given, field.first).empty()) given.push_back(field);
  }
  return given;
}

}  // namespace faultline::cli

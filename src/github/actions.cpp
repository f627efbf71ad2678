#include "github/actions.h"

#include "base/pattern.h"
#include "faultline/error.h"
#include "model/pytorch_names.h"
#include "model/run_labels.h"

namespace faultline::github {

Job Job::from(Json json) {
  Job job{.id = number_at(json, "/id").value_or(0),
          .run_id = number_at(json, "/run_id").value_or(0),
          .attempt = number_at(json, "/run_attempt").value_or(1),
          .check_run_id =
              to_number<std::int64_t>(file_name_of(text_at(json, "/check_run_url"))).value_or(0),
          .run_name = std::string(text_at(json, "/workflow_name")),
          .name = std::string(text_at(json, "/name")),
          .conclusion = std::string(text_at(json, "/conclusion")),
          .url = std::string(text_at(json, "/html_url")),
          .started_at = std::string(text_at(json, "/started_at")),
          .completed_at = parse_time(text_at(json, "/completed_at")),
          .had_runner = !text_at(json, "/runner_name").empty(),
          .json = simdjson::minify(json)};
  for (const Json label : items_at(json, "/labels")) extend(job.labels, " ", text_at(label, ""));
  if (job.id <= 0 || job.run_id <= 0) {
    throw Error(Error::Code::invalid, "the job has no 'id' or no 'run_id'");
  }
  return job;
}

const Job* find_original(const Job& job, std::span<const Job> jobs) {
  const auto original = std::ranges::find_if(jobs, [&](const Job& other) {
    return other.attempt < job.attempt && other.started_at == job.started_at &&
           other.name == job.name && other.labels == job.labels &&
           other.conclusion == job.conclusion;
  });
  return original == jobs.end() || job.started_at.empty() ? nullptr : &*original;
}

std::optional<Time> find_first_failure(std::span<const Job> jobs, std::int64_t attempt) {
  std::optional<Time> first;
  for (const Job& job : jobs) {
    if (job.attempt != attempt || !job.has_failed()) continue;
    first = std::min(first.value_or(Time::max()), job.completed_at.value_or(Time()));
  }
  return first;
}

WorkflowRun WorkflowRun::from(Json json, std::string_view repository) {
  WorkflowRun run{.id = number_at(json, "/id").value_or(0),
                  .workflow_id = number_at(json, "/workflow_id").value_or(0),
                  .attempt = number_at(json, "/run_attempt").value_or(1),
                  .event = std::string(text_at(json, "/event")),
                  .is_completed = text_at(json, "/status") == "completed",
                  .conclusion = std::string(text_at(json, "/conclusion")),
                  .started_at = parse_time(text_at(json, "/run_started_at")),
                  .commit = std::string(text_at(json, "/head_sha")),
                  .commit_time = std::string(text_at(json, "/head_commit/timestamp")),
                  .branch = std::string(text_at(json, "/head_branch"))};
  const std::string_view own_name = text_at(json, "/repository/full_name");
  const std::string_view head = text_at(json, "/head_repository/full_name");
  if (head != own_name && to_lower(head) != to_lower(repository)) {
    run.fork_owner = before(head, "/");
  }
  if (!run.is_for_pull_request()) return run;

  // GitHub lists every open pull request from this branch, even those into another repository.
  for (const Json pull : items_at(json, "/pull_requests")) {
    const auto target = number_at(pull, "/base/repo/id");
    if (target && target != number_at(json, "/repository/id")) continue;
    run.pr = number_at(pull, "/number");
    run.base = text_at(pull, "/base/sha");
    break;
  }
  return run;
}

std::string stored_branch_name(std::string_view event, std::string_view fork_owner,
                               std::string_view branch) {
  if (!fork_owner.empty()) return concat({fork_owner, ":", branch});
  const bool is_own_name = is_any_of(event, {"push", "schedule", "workflow_dispatch"}) ||
                           branch.starts_with("gh-readonly-queue/");
  return is_own_name ? std::string(branch) : concat({event, ":", branch});
}

std::string platform_of_runner(std::string_view labels) {
  const std::string lower = to_lower(labels);
  if (contains(lower, "windows")) return "windows";
  if (contains(lower, "macos")) return "macos";
  return contains_any(lower, {"linux", "ubuntu"}) ? "linux" : "";
}

RunFields fields_of_job(std::string_view repository, const WorkflowRun& run, const Job& job,
                        std::string_view log_start) {
  static const Pattern merge(R"(Merge [0-9a-f]{40} into ([0-9a-f]{40}))");
  static const Pattern queue(R"(^gh-readonly-queue/.+/pr-\d+-([0-9a-f]{40})$)");
  RunFields fields{
      .project = std::string(repository),
      .job = job_in_workflow(run.workflow.empty() ? job.run_name : run.workflow, job.name),
      .commit = run.commit,
      .branch = run.pr && run.fork_owner.empty()
                    ? run.branch
                    : stored_branch_name(run.event, run.fork_owner, run.branch),
      .pr = run.pr,
      .base = run.base,
      .attempt = job.attempt,
      .platform = platform_of_runner(job.labels),
      .outcome = job.conclusion == "success" ? Outcome::passed : Outcome::failed,
      .started_at = parse_time(job.started_at),
      .commit_time = parse_time(run.commit_time),
      .url = job.url};
  // The API gives the base as it is now, and the log as it was tested.
  if (const auto found =
          run.is_for_pull_request() ? merge.find(log_start) : queue.find(run.branch)) {
    fields.base = (*found)[1];
  }
  // These jobs do other work than their namesakes: `pull_request_target` checks out the base.
  if (run.repeats_workflow_name) {
    fields.labels.insert(
        concat({separate_label_prefix, "workflow-", std::to_string(run.workflow_id)}));
  }
  if (run.is_for_pull_request() && run.event != "pull_request") {
    fields.labels.insert(concat({separate_label_prefix, run.event}));
  }
  // A runner such as linux.rocm.gpu.2 is a platform that a DISABLED issue can name.
  const std::string runner = to_lower(job.labels);
  for (const std::string_view word : words_of(runner)) {
    if (is_pytorch_configuration(word)) fields.labels.insert(concat({"platform:", word}));
  }
  return fields;
}

}  // namespace faultline::github

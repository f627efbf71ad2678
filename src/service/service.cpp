#include "service/service.h"

#include "parsers/core/rule_book.h"
#include "service/known_noise.h"
#include "service/log_source.h"
#include "service/signing.h"
#include "service/verdicts.h"
#include "store/jobs.h"
#include "store/runs.h"

namespace faultline {
namespace {

RunFields fields_of_entry(RunFields fields, const std::string& entry) {
  if (entry.empty()) return fields;
  fields.file = entry;
  if (fields.job.empty()) fields.job = entry;
  return fields;
}

/// Looks the job's noise up only if it is asked, which a log that passed never does.
std::function<bool(std::string_view)> noise_test(Store& store, const RunFields& fields,
                                                 const Policy& policy) {
  return [&store, &policy, fields, noise = std::optional<Noise>()](std::string_view line) mutable {
    if (!noise) {
      const std::optional<RowId> job =
          find_job(*store.read(), fields, policy.key_of_job(fields.job));
      noise = job ? known_noise(store, *job) : Noise();
    }
    return noise->size() > 0 && noise->contains(line);
  };
}

}  // namespace

Service::Service(const std::filesystem::path& database, Store::Access access, Rules rules,
                 ReadingLimits limits)
    : store_(database, access), rules_(std::move(rules)), limits_(limits) {}

Service::Upload Service::ingest(int descriptor, const RunFields& fields) {
  Spool spool(store_.directory());
  std::vector<NewRun> runs;
  JobLogs job_logs;
  const auto options_for = [&](const std::string& entry) {
    return ParseOptions{.rules = rules_,
                        .outcome = fields.outcome,
                        .keep_results = true,
                        .is_noise = noise_test(store_, fields_of_entry(fields, entry), policy()),
                        .on_text = [&](std::string_view lines) { spool.append(lines); }};
  };
  const auto take = [&](const std::string& entry, std::optional<LogReport> report) {
    Spool::Log text = spool.finish_log();
    if (!report) return;
    job_logs.add(entry);
    std::vector<Signature> signatures = sign_and_cluster({&*report, 1}, rules_);
    const RunFields own = fields_of_entry(fields, entry);
    runs.push_back({own, policy().key_of_job(own.job), *std::move(report), std::move(signatures),
                    std::move(text)});
  };
  read_logs(descriptor, {options_for, take}, limits_);
  std::erase_if(runs,
                [&](const NewRun& run) { return job_logs.is_repeated_by_one(run.fields.file); });

  Upload upload{.is_list = runs.size() > 1};
  store_.write([&](Connection& database) {
    upload.runs.clear();
    for (const NewRun& run : runs) {
      upload.runs.push_back(write_run(database, run, spool, placement_.signing()));
      upload.holds.push_back(retention_.hold(upload.runs.back().run));
    }
    // Once for each job at the commit: an archive may hold a thousand parts of one.
    std::set<std::string_view> jobs;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (!upload.runs[i].is_new) continue;
      if (watcher_) watcher_(database, upload.runs[i].run);
      if (jobs.insert(runs[i].job_key).second || fields.commit.empty()) {
        update_flakes(database, upload.runs[i].run);
      }
    }
  });
  return upload;
}

Explanation Service::explain(RowId run, std::string_view test) {
  return explain_log(load_whole_run(*store_.read(), run).report, rules_, test);
}

Explanation Service::explain(const Message& message) const {
  Explanation explanation;
  if (!message.text.empty()) {
    explanation.signature = sign(message, rules_.book().custom(), &explanation.trace);
  }
  return explanation;
}

Decision Service::decide(const Decision& decision) {
  RowId id = 0;
  store_.write([&](Connection& database) { id = insert_decision(database, decision); });
  return take_effect(id);
}

Decision Service::undo(RowId decision, const Stamp& stamp) {
  store_.write([&](Connection& database) { undo_decision(database, decision, stamp); });
  return take_effect(decision);
}

Decision Service::take_effect(RowId id) {
  const Decision decision = load_decision(*store_.read(), id);
  if (decision.regroups()) recluster_job_.regroup_now(decision.project);
  return load_decision(*store_.read(), id);
}

const Policy& Service::policy() const { return rules_.book().custom().policy; }

}  // namespace faultline

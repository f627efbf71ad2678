#include "service/service.h"

#include "parsers/core/rule_book.h"
#include "service/known_noise.h"
#include "service/verdicts.h"
#include "store/jobs.h"
#include "store/runs.h"

namespace faultline {
namespace {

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
  Bundler bundler(rules_, limits_, store_.directory(),
                  [this](const RunFields& run) { return noise_test(store_, run, policy()); });
  bundler.add(descriptor, fields);
  return ingest(std::move(bundler).finish());
}

Service::Upload Service::ingest(const Bundle& bundle) {
  const std::vector<NewRun>& runs = bundle.runs;
  Upload upload{.is_list = runs.size() > 1};
  store_.write([&](Connection& database) {
    upload.runs.clear();
    for (const NewRun& run : runs) {
      upload.runs.push_back(write_run(database, run, bundle.text, placement_.signing()));
      if (!run.source.empty()) note_source(database, upload.runs.back().run, run.source);
      upload.holds.push_back(retention_.hold(upload.runs.back().run));
    }
    // Once for each job at the commit: an archive may hold a thousand parts of one.
    std::set<std::array<std::string_view, 3>> jobs;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (!upload.runs[i].is_new) continue;
      if (watcher_) watcher_(database, upload.runs[i].run);
      const RunFields& fields = runs[i].fields;
      if (fields.commit.empty() ||
          jobs.insert({runs[i].job_key, fields.platform, fields.commit}).second) {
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

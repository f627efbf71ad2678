#include "service/service.h"

#include "faultline/error.h"
#include "parsers/rules/rule_book.h"
#include "service/history/log_reading.h"
#include "service/history/verdicts.h"
#include "service/ingest/bundle_writer.h"
#include "service/ingest/upload_policy.h"
#include "service/recluster/remote_executor.h"
#include "store/admin/quotations.h"
#include "store/clusters/regrouping.h"
#include "store/runs/readings.h"

namespace faultline {

Service::Service(const std::filesystem::path& database, Store::Access access, Rules rules,
                 ReadingLimits limits)
    : store_(database, access), rules_(std::move(rules)), limits_(limits) {
  if (store_.can_write()) retention_.clean_up();
  // New failures could not be compared with stored ones that were signed in another way.
  if (!store_.can_write() || !has_older_signatures(*store_.read())) return;
  const std::vector<Project> projects = list_projects(*store_.read());
  for (const Project& project : projects) recluster_job_.regroup_now(project.name);
  store_.write(mark_signatures_current);
}

Service::Upload Service::ingest(int descriptor, const RunFields& fields) {
  const LogFile file{descriptor, fields};
  return ingest({&file, 1}, Grant::of_scopes("ingest"));
}

Service::Upload Service::ingest(std::span<const LogFile> files, const Grant& grant,
                                const std::function<void()>& wait_for_turn) {
  const auto noise_of = [&](const RunFields& run) {
    return [&, is_noise = upload_noise_.test_for(run)](std::string_view line) {
      if (wait_for_turn) wait_for_turn();
      // Noise is learnt from passing runs.
      if (deferred_commits() < commits_for_passes_) commit_uploads();
      return is_noise(line);
    };
  };
  Bundler bundler(rules_, limits_, store_.directory(), noise_of);
  std::vector<SkippedFile> skipped;
  for (const auto& [descriptor, fields] : files) {
    const RunFields allowed = fields_allowed_by(grant, fields);
    require_allowed_commit(*store_.read(), grant, allowed);
    std::ranges::move(bundler.add(descriptor, allowed), std::back_inserter(skipped));
  }
  const Bundle bundle = std::move(bundler).finish();
  if (wait_for_turn) wait_for_turn();
  Upload upload = store_bundle(bundle);
  upload_noise_.learn_from(bundle.runs);
  upload.skipped = std::move(skipped);
  return upload;
}

Service::Upload Service::ingest(const Bundle& bundle, const std::string& project) {
  const auto is_in_project = [&](const NewRun& run) { return run.fields.project == project; };
  if (!std::ranges::all_of(bundle.runs, is_in_project)) {
    throw Error(Error::Code::conflict, "the bundle is not for the project " + project);
  }
  return store_bundle(bundle);
}

Service::Upload Service::store_bundle(const Bundle& bundle) {
  Upload upload{.is_list = bundle.runs.size() > 1};
  // This runs in the transaction that makes the runs visible.
  const auto accept = [&](Connection& database, std::vector<Receipt> receipts) {
    upload.runs = std::move(receipts);
    for (const auto& [run, is_new] : upload.runs) {
      upload.holds.push_back(retention_.hold(run));
      if (is_new && watcher_) watcher_(database, run);
    }
  };
  retention_.store_with_room([&](std::uint64_t free_bytes) {
    bool is_stored = false;
    if (fits_one_transaction(bundle, free_bytes)) {
      write_upload(bundle, free_bytes, [&](Connection& database) {
        auto receipts = write_bundle(database, bundle, clusterer_.signing());
        is_stored = receipts.has_value();
        if (receipts) accept(database, *std::move(receipts));
      });
    }
    if (is_stored) return;
    // No upload is stored after earlier ones have been lost.
    if (defers_commits_) commit_uploads();
    retention_.add_in_slices([&](Slices& slices) {
      accept(slices.database(), write_bundle(slices, bundle, clusterer_.signing()));
    });
  });
  return upload;
}

void Service::write_upload(const Bundle& bundle, std::uint64_t free_bytes,
                           const std::function<void(Connection&)>& work) {
  // A full disk would cost every deferred upload. And `update_evidence`, which has work to do while
  // some runs are from an older parser, can see only committed ones.
  constexpr std::uint64_t ample_room = 1'000'000'000;
  if (!defers_commits_ || free_bytes < ample_room || may_update_runs()) {
    return store_.write(work);
  }
  const auto has_passed = [](const NewRun& run) { return run.report.outcome == Outcome::passed; };
  store_.write_deferred([&](Connection& database) {
    work(database);
    const std::uint64_t commits = deferred_commits() + 1;
    commits_for_uploads_ = commits;
    if (std::ranges::any_of(bundle.runs, has_passed)) commits_for_passes_ = commits;
  });
}

StoredRun Service::load_uploaded_run(RowId run) {
  if (!defers_commits_) return load_run(*store_.read(), run);
  StoredRun stored;
  store_.write_deferred([&](Connection& database) { stored = load_run(database, run); });
  return stored;
}

void Service::update_runs(std::span<const RowId> runs) {
  if (!may_update_runs()) return;
  std::vector<RowId> outdated;
  for (const RowId run : runs) {
    if (is_outdated(*store_.read(), run)) outdated.push_back(run);
  }
  rereader_.update(outdated);
}

void Service::update_evidence(std::span<const RowId> runs) {
  update_runs(runs);
  // What one reading shows may send a verdict further back, to runs that are outdated too.
  while (may_update_runs()) {
    const std::vector<RowId> outdated =
        find_outdated_evidence(*store_.read(), runs, rules_.book().custom());
    if (outdated.empty()) return;
    rereader_.update(outdated);
  }
}

bool Service::may_update_runs() {
  if (!store_.can_write() || is_up_to_date_) return false;
  is_up_to_date_ = count_outdated_runs(*store_.read()) == 0;
  return !is_up_to_date_;
}

void Service::update_evidence(const CheckRequest& request) {
  if (!may_update_runs()) return;
  std::vector<RowId> runs;
  {
    const Store::Snapshot snapshot = store_.read();
    ResultCache cache(*snapshot, policy());
    runs = find_subject(cache, request).considered;
  }
  update_evidence(runs);
}

Check Service::check(Connection& database, const CheckRequest& request) const {
  return check_runs(database, request, rules_.book().custom());
}

void Service::erase(RowId run) {
  // This gives the run back any messages that version 0.2.0 took from it, so that they go with it.
  update_runs({&run, 1});
  const Quotations quotations = find_quotations(*store_.read(), run);
  store_.write([&](Connection& database) { erase_quotations(database, quotations); });
  retention_.erase(run);
}

std::vector<LogStep> Service::steps_of(Connection& database, RowId run) {
  if (auto stored = load_outline(database, run)) return *std::move(stored);
  std::vector<LogStep> steps = find_steps(database, run);
  if (store_.can_write()) {
    background_.post("saving the outline of run " + std::to_string(run),
                     [this, run, steps](const std::stop_token& /*stop*/) {
                       store_.write([&](Connection& writer) { save_outline(writer, run, steps); });
                     });
  }
  return steps;
}

Explanation Service::explain(RowId run, std::string_view test) {
  return explain_log(load_whole_run(*store_.read(), run).report, rules_, test);
}

Explanation Service::explain(const Message& message) const {
  Explanation explanation;
  if (!message.text.empty()) {
    explanation.signature = make_signature(message, rules_.book().custom(), &explanation.trace);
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

void Service::accept_worker_result(std::string_view result) {
  accept_task_result(result, rules_, recluster_job_.task_queue());
}

Service::Statistics Service::statistics(Connection& database) const {
  const ReclusterStatus job = recluster_job_.status();
  const bool has_reclustered = job.state == ReclusterStatus::State::done && !job.dry_run;
  return {.runs = count_runs(database),
          .database_bytes = bytes_in_use(database),
          .free_disk_bytes = std::filesystem::space(store_.directory()).available,
          .pending_deliveries = count_deliveries(database, Delivery::pending),
          .failed_deliveries = count_deliveries(database, Delivery::failed),
          .reclustered_at = has_reclustered ? job.finished_at : std::nullopt};
}

const Policy& Service::policy() const { return rules_.book().custom().policy; }

}  // namespace faultline

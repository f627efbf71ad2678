#include "service/ingest/bundle.h"

#include "model/ci_words.h"
#include "parsers/rules/rule_book.h"
#include "service/ingest/field_secrets.h"
#include "service/ingest/packing.h"
#include "service/ingest/seal.h"
#include "service/ingest/step_finder.h"
#include "triage/log_source.h"
#include "triage/steps.h"

namespace faultline {
namespace {

RunFields fields_of_entry(RunFields fields, const std::string& entry, const Rules& rules) {
  if (!entry.empty()) fields.file = entry;
  if (fields.job.empty()) fields.job = entry;
  return with_secrets_masked(std::move(fields), rules);
}

/// A serialised bundle is a seal, these two sizes in bytes, the packed runs and the compressed
/// text.
struct BundleSizes {
  std::uint64_t runs;
  std::uint64_t text;
};

}  // namespace

std::vector<SkippedFile> Bundler::add(int descriptor, const RunFields& fields,
                                      const std::string& source) {
  std::vector<NewRun> runs;
  JobLogs job_logs;
  StepFinder steps;
  const auto noise_test_for = [&](const std::string& entry) -> decltype(ParseOptions::is_noise) {
    if (!noise_of_) return nullptr;
    return
        [&, is_noise = noise_of_(fields_of_entry(fields, entry, rules_))](std::string_view line) {
          // The whole log has been read by now, and the test may wait for earlier uploads.
          spool_.flush();
          return is_noise(line);
        };
  };
  const auto options_for = [&](const std::string& entry) {
    return steps.watch({.rules = rules_,
                        .outcome = fields.outcome,
                        .keep_results = true,
                        .is_noise = noise_test_for(entry),
                        .on_text = [&](std::string_view lines) { spool_.append(lines); }});
  };
  const auto take = [&](const std::string& entry, std::optional<LogReport> report) {
    Spool::Log text = spool_.finish_log();
    if (!report) return;
    job_logs.add(entry);
    doubt_pass_if_cancelled(fields, fields.outcome, *report);
    std::vector<Signature> signatures = cluster_failures({&*report, 1}, rules_);
    const RunFields own = fields_of_entry(fields, entry, rules_);
    runs.push_back({own, rules_.book().custom().policy.key_of_job(own.job), *std::move(report),
                    std::move(signatures), std::move(text), source, steps.take()});
  };
  spool_.finish_log();  // whatever a file that threw has left
  std::vector<SkippedFile> skipped = read_logs(descriptor, {options_for, take}, limits_);
  for (NewRun& run : runs) {
    if (!job_logs.is_repeated_by_one(run.fields.file)) runs_.push_back(std::move(run));
  }
  return skipped;
}

void Bundle::write(const Rules& rules, const std::function<void(std::string_view)>& put) const {
  constexpr std::uint64_t piece_bytes = 1'000'000;
  std::string packed;
  pack(runs, packed);
  const BundleSizes sizes{packed.size(), text.size()};
  std::string head = seal_of(rules);
  pack(sizes, head);
  put(head);
  put(packed);
  for (std::uint64_t at = 0; at < sizes.text; at += piece_bytes) {
    put(text.read_at(at, std::min(piece_bytes, sizes.text - at)));
  }
}

Bundle Bundle::read(File file, const Rules& rules) {
  constexpr std::uint64_t longest_head = 200;
  const std::string head = file.read_at(0, std::min(file.size(), longest_head));
  std::string_view rest = head;
  consume_seal(rest, rules);
  const auto sizes = unpack<BundleSizes>(rest);
  const std::uint64_t start = head.size() - rest.size();
  if (sizes.runs > file.size() || start + sizes.runs + sizes.text != file.size()) {
    throw Error(Error::Code::invalid, "the bundle is not whole");
  }

  const std::string packed = file.read_at(start, sizes.runs);
  rest = packed;
  Bundle bundle{unpack<std::vector<NewRun>>(rest), std::move(file)};
  for (NewRun& run : bundle.runs) {
    for (Spool::Frame& frame : run.text.frames) frame.offset += start + sizes.runs;
  }
  return bundle;
}

}  // namespace faultline

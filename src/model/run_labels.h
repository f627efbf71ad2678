// The labels that tell the gate what a run's log cannot show. With any of the first three, a run
// that did not pass keeps the gate from passing, whatever the verdicts on its failures.
#pragma once

namespace faultline {

/// The job was stopped from outside. Its outcome is `unknown` if nothing in it had failed by then.
constexpr const char* cancelled_label = "cancelled";
/// The job was stopped for exceeding its time limit.
constexpr const char* timed_out_label = "timed-out";
/// The job's own log could not be had, and the run's text only says why.
constexpr const char* no_log_label = "no-log";

/// Starts a label that sets a job apart from others of the same name. A run is a retry only of runs
/// that have the same such labels.
constexpr const char* separate_label_prefix = "separate:";

}  // namespace faultline

// The answers that need a database or a server.
#pragma once

#include <optional>
#include <string>

#include "cli/mcp/sources.h"

namespace faultline::cli::mcp {

/// How many of a stored run's failures are fetched for its triage.
constexpr std::size_t failures_fetched = 1000;

/// Adds the gate's result and verdicts for the runs that `selection` names, as `/check` takes it.
void add_check(Brief& brief, const Records& records, Parameters selection);

/// Adds a cluster's history, and its problem in `run`, or else in the last run that had it. `id`
/// must be an id or the start of one.
void add_stored_problem(Brief& brief, const Records& records, const std::string& id,
                        std::optional<std::uint64_t> run);

/// Adds the rates and latest results of the test that `selection` names, as `/tests/history` takes
/// it.
void add_test_history(Brief& brief, const Records& records, const Parameters& selection);

/// Adds the clusters whose messages are like `text`, and the tests whose names hold it.
void add_stored_matches(Brief& brief, const Records& records, const std::string& text);

}  // namespace faultline::cli::mcp

// Quarantines as test runners take them.
#pragma once

#include <span>
#include <string>

#include "model/quarantine.h"

namespace faultline {

/// The source of a plugin for `pytest -p` that skips the quarantined tests. pytest's own
/// `--deselect` matches prefixes, so it would skip too much.
std::string pytest_plugin(std::span<const Quarantine> quarantines);

/// A value for `--gtest_filter` that leaves out the quarantined tests.
std::string gtest_filter(std::span<const Quarantine> quarantines);

}  // namespace faultline

// Quarantines as test runners take them.
#pragma once

#include <span>
#include <string>

#include "model/quarantine.h"

namespace faultline {

/// A plugin for `pytest -p`. pytest's own `--deselect` matches prefixes, so it would skip too much.
std::string pytest_plugin(std::span<const Quarantine> quarantines);

/// A value for `--gtest_filter`.
std::string gtest_filter(std::span<const Quarantine> quarantines);

}  // namespace faultline

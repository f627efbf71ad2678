#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/pattern.h"
#include "model/policy.h"

namespace faultline {

/// A user's rules for signatures and verdicts. docs/rules.md describes them.
struct CustomRules {
  struct Group {
    std::string name;
    std::shared_ptr<const Pattern> pattern;
  };

  /// What these match varies.
  std::vector<std::shared_ptr<const Pattern>> masks;
  /// All messages that match one are one cluster.
  std::vector<Group> groups;
  /// Messages in which these match different text are never one cluster.
  std::vector<std::shared_ptr<const Pattern>> separations;
  Policy policy;
};

}  // namespace faultline

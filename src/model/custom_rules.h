#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/pattern.h"
#include "model/policy.h"

namespace faultline {

/// A user's rules for signatures and verdicts. docs/rules.md describes them.
struct CustomRules {
  /// A `group` rule: a name for all the messages that match a pattern.
  struct Group {
    std::string name;
    std::shared_ptr<const Pattern> pattern;
  };

  /// Patterns for the parts of a message that vary, and that signatures therefore leave out.
  std::vector<std::shared_ptr<const Pattern>> masks;
  /// All messages that match the same one of these rules are one cluster.
  std::vector<Group> groups;
  /// Two messages in which one of these patterns matches different text are never one cluster.
  std::vector<std::shared_ptr<const Pattern>> separations;
  Policy policy;
};

}  // namespace faultline

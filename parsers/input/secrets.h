// Masks secrets before anything else sees a line.
//
// Two tests, or two errors, may differ only in what is masked, and then one could excuse the other.
// So wherever a secret may be part of a test's name or of an error, its `***` is followed by a
// short tag that is made from its hash: `test_login[password=***kqztmw]`.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/pattern.h"

namespace faultline {

/// A user's own kind of secret. docs/rules.md describes it.
struct SecretRule {
  /// Its group named `secret` is masked, or else the whole match.
  std::shared_ptr<const Pattern> pattern;
  /// Every line that matches holds one of these, in any letter case. If there are none, every line
  /// is tried.
  std::vector<std::string> literals;
};

/// Replaces tokens, passwords and private keys with `***`. Lines must come in order. Masking a line
/// again changes nothing.
class SecretMasker {
 public:
  /// The kinds of secret, as bits.
  enum Type : std::uint8_t {
    token = 1,
    url = 2,
    header = 4,
    key = 8,
    named = 16,
    argument = 32,
    custom = 64,
    /// The `value` of a secret name on the line before. It has no trigger.
    announced = 128,
  };
  /// A literal that a line must hold for a secret of `type` to start in it.
  struct Trigger {
    std::string_view text;
    Type type;

    bool matches_any_case() const { return (type & (header | named | custom)) != 0; }
  };
  /// Every trigger of the built-in kinds and of `rules`.
  static std::vector<Trigger> triggers(std::span<const SecretRule> rules);

  /// `rules` must outlive the masker.
  explicit SecretMasker(std::span<const SecretRule> rules);

  /// The line with its secrets masked, or nullopt if it has none. `types` has a Type bit for each
  /// trigger in the line.
  std::optional<std::string> mask(std::string_view text, unsigned types);
  /// Whether the next line needs `mask` even if it has no trigger.
  bool needs_next_line() const { return inside_key_ || awaits_value_ || untriggered_ != 0; }

  /// Masks a text that is no line of a log, such as a link.
  std::string mask_field(std::string_view text) const;
  /// The same for a name that runs are compared by, in which every mask has a tag.
  std::string mask_name(std::string_view name) const;

 private:
  bool mask_key(std::string& line);

  std::span<const SecretRule> rules_;
  /// The types that are looked for in every line.
  unsigned untriggered_ = 0;
  bool inside_key_ = false;
  bool awaits_value_ = false;
};

}  // namespace faultline

#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace faultline {

/// Replaces tokens, passwords and private keys with `***`. Lines must come in order.
class SecretMasker {
 public:
  /// A line that holds none of these, in any letter case, starts no secret.
  static std::span<const std::string_view> cues();

  /// The line without its secrets, if it has any.
  std::optional<std::string> mask(std::string_view text);

  /// While this holds, the next line must be masked whether or not it has a cue.
  bool inside_key() const { return inside_key_; }

 private:
  bool mask_key(std::string& line);

  bool inside_key_ = false;
};

}  // namespace faultline

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace faultline {

/// Replaces tokens, passwords and private keys with `***`. Lines must come in order.
class SecretMasker {
 public:
  /// The kinds of secret, as bits.
  enum Type : std::uint8_t { token = 1, url = 2, header = 4, key = 8 };
  /// A literal that a line must hold for a secret of `type` to start in it.
  struct Trigger {
    std::string_view text;
    Type type;
  };
  /// Every trigger. Those of headers match in any letter case.
  static std::span<const Trigger> triggers();

  /// The line with its secrets masked, or nullopt if it has none. `types` has a Type bit for each
  /// trigger in the line.
  std::optional<std::string> mask(std::string_view text, unsigned types);
  /// Whether a private key is open, so that the next line needs `mask` even if it has no trigger.
  bool inside_key() const { return inside_key_; }

 private:
  bool mask_key(std::string& line);

  bool inside_key_ = false;
};

}  // namespace faultline

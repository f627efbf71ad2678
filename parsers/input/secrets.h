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
  enum Type : std::uint8_t { token = 1, url = 2, header = 4, key = 8 };
  struct Trigger {
    std::string_view text;
    Type type;
  };
  /// A secret starts only in a line that holds a trigger of its type; a header's, in any letter case.
  static std::span<const Trigger> triggers();

  /// The line without its secrets, if it has any. `types` are those of the triggers in it.
  std::optional<std::string> mask(std::string_view text, unsigned types);
  /// While this holds, the next line must be masked whether or not it has a trigger.
  bool inside_key() const { return inside_key_; }

 private:
  bool mask_key(std::string& line);

  bool inside_key_ = false;
};

}  // namespace faultline

#pragma once

#include <memory>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace faultline {

/// A 128-bit hash of a stream of bytes, for telling whether something is already stored.
class Digest {
 public:
  Digest();

  void add(std::string_view bytes);
  /// Returns the hash of the bytes added so far, as 32 hexadecimal digits.
  std::string hex() const;

  static std::string of(std::string_view bytes);

 private:
  struct Free {
    void operator()(XXH3_state_s* state) const;
  };

  std::unique_ptr<XXH3_state_s, Free> state_;
};

}  // namespace faultline

#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace faultline {

/// An operation could not be done. Odd log content is never an Error.
/// The message names the cause and is fit to show to a user.
class Error : public std::runtime_error {
 public:
  /// The kind of error, which the HTTP layer turns into a status.
  enum class Code : std::uint8_t {
    invalid,
    not_text,
    not_found,
    conflict,
    too_large,
    internal,
    /// The request has no access token, or one that is not known.
    unauthorised,
    forbidden,
    /// The operation cannot be done now, but may work later.
    unavailable,
    /// The disk is full.
    no_room,
    /// What was asked for existed once, and has been removed.
    gone,
  };

  Error(Code code, const std::string& message) : std::runtime_error(message), code_(code) {}

  Code code() const { return code_; }

 private:
  Code code_;
};

}  // namespace faultline

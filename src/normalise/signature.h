#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"
#include "model/custom_rules.h"

namespace faultline {

/// Raise it whenever the same message would get another signature.
constexpr int signature_version = 2;

/// A failure's identity.
struct Signature {
  static constexpr std::string_view value_mask = "<n>";
  static constexpr std::string_view directory_mask = "<dir>";
  static constexpr std::string_view parameter_mask = "<param>";
  static constexpr char quoted_mark = '\'';
  static constexpr char code_mark = '#';

  /// A hash of the other fields. Never 0.
  std::uint64_t id = 0;
  /// Tokens separated by spaces, one line per failed assertion. A word that was quoted, and a
  /// number that identifies, start with their marks.
  std::string text;
  /// The message's site, if `needs_site`.
  std::string site;
  /// The text alone says too little to tell two bugs apart.
  bool needs_site = false;
  /// The text is only the start of a message.
  bool cut = false;

  bool operator==(const Signature&) const = default;
};

/// How a message became its signature.
struct SignatureTrace {
  struct Part {
    std::string original;
    /// Empty when it was kept.
    std::string mask;
  };

  /// They spell the message's gist, after the user's masks.
  std::vector<Part> parts;
  std::vector<std::string> notes;
};

/// The message must have text. `trace`, if given, is filled by the same pass.
Signature sign(const Message& message, const CustomRules& rules, SignatureTrace* trace = nullptr);

/// Changes whenever `sign` might give another result.
std::uint64_t signing_digest(const CustomRules& rules);

/// Whether the whole message could begin with the cut one.
bool begins(const Signature& cut, const Signature& whole);

}  // namespace faultline

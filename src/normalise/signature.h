#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"
#include "model/custom_rules.h"

namespace faultline {

/// Raise this whenever the same message would get a different signature.
constexpr int signature_version = 2;

/// An error message with what varies from run to run masked. It is a failure's identity.
struct Signature {
  static constexpr std::string_view value_mask = "<n>";
  static constexpr std::string_view directory_mask = "<dir>";
  static constexpr std::string_view parameter_mask = "<param>";
  static constexpr char quoted_mark = '\'';
  static constexpr char code_mark = '#';

  /// A hash of the other fields. Never 0.
  std::uint64_t id = 0;
  /// Tokens separated by spaces, one line per failed assertion. A word that was quoted starts with
  /// `quoted_mark`, and a number that identifies the error, such as an errno, with `code_mark`.
  std::string text;
  /// The message's site if `needs_site`; otherwise empty.
  std::string site;
  /// Whether the text alone says too little to tell two bugs apart.
  bool needs_site = false;
  /// Whether the text is only the start of a message.
  bool cut = false;

  bool operator==(const Signature&) const = default;
};

/// How a message became its signature.
struct SignatureTrace {
  struct Part {
    std::string original;
    /// What replaced `original`, such as "<n>". Empty if it was kept.
    std::string mask;
  };

  /// The message's gist in pieces, as it was after the user's masks and the built-in rewrites.
  std::vector<Part> parts;
  /// A phrase for each rule or rewrite that applied.
  std::vector<std::string> notes;
};

/// Makes the signature of a message, which must have text. Also fills `trace`, unless it is null.
Signature make_signature(const Message& message, const CustomRules& rules,
                         SignatureTrace* trace = nullptr);

/// A hash of `signature_version` and the rules, which changes whenever signatures might.
std::uint64_t signature_digest(const CustomRules& rules);

/// Whether the message of `cut` could be the start of the message of `whole`.
bool may_be_start_of(const Signature& cut, const Signature& whole);

}  // namespace faultline

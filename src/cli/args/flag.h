// A flag as data. Its parsing, help, environment variable, configuration key, manual entry and
// completion all come from this one declaration.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace faultline::cli {

/// The names and values in an API request's query. One with an empty value is not sent.
using Parameters = std::vector<std::pair<std::string, std::string>>;

/// A whole number, which may be 0.
struct AsCount {
  std::uint64_t* number;
};
struct AsPositive {
  std::uint64_t* number;
};
/// Bytes, or a number with a unit: KB, MB, GB or TB, each 1024 times the one before.
struct AsSize {
  std::uint64_t* bytes;
};
/// An http or https URL.
struct AsLink {
  std::string* url;
};
/// Appended unchecked to `parameters` under `name`, for the API to validate.
struct AsParameter {
  Parameters* parameters;
  std::string_view name;
};

/// A flag or a positional argument. Its strings are literals.
struct Flag {
  /// The member of a command's options that takes the value. A vector collects every value.
  using Target = std::variant<std::string*, std::vector<std::string>*, bool*, AsCount, AsPositive,
                              AsSize, AsLink, AsParameter>;

  /// How many values it takes.
  enum class Count : std::uint8_t { optional, one, two, one_or_more, any };

  /// Where its value may come from.
  enum class Source : std::uint8_t {
    command_line,
    /// The command line, or else the environment, or else the configuration's `[options]` table.
    anywhere,
    /// The environment or the configuration, since other users can read a command line.
    secret,
  };

  /// Such as "--max-upload", or "LOG" for a positional argument.
  std::string_view name;
  /// What stands for the value in the help, such as "SIZE". A flag with none is a switch, which
  /// gets the value "true".
  std::string_view placeholder;
  std::string_view help;
  Target target;
  Count count = Count::optional;
  Source source = Source::command_line;
  /// A second spelling of `name`, if it has one.
  std::string_view alias;

  bool is_positional() const { return !name.starts_with('-'); }
  bool is_secret() const { return source == Source::secret; }
  /// Whether the environment and the configuration can set it.
  bool is_setting() const { return source != Source::command_line; }

  /// Its key in the configuration, such as "max_upload".
  std::string key() const;
  /// Its environment variable, such as "FAULTLINE_MAX_UPLOAD".
  std::string variable() const;

  /// Converts `value` and stores it in the target. For a bad value it throws an Error that starts
  /// with `origin`, which says where the value came from: "--limit must be a positive ...".
  void set(const std::string& value, std::string_view origin) const;
};

/// In the order that the help lists them.
using Flags = std::vector<Flag>;

Flags operator+(Flags first, const Flags& second);

/// The same flags, which the environment and the configuration can now set too.
Flags settings(Flags flags);
/// One flag that only the environment and the configuration can set.
Flags secret(std::string_view name, std::string_view help, Flag::Target target);

}  // namespace faultline::cli

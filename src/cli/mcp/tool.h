// A tool as data. Its JSON schema and the checks on its arguments come from this one declaration.
#pragma once

#include <boost/json/object.hpp>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/brief.h"

namespace faultline::cli::mcp {

/// Its strings are literals.
struct Parameter {
  enum class Type : std::uint8_t { text, positive_number };

  std::string_view name;
  Type type = Type::text;
  std::string_view description;
  bool is_required = false;
};

/// The arguments of one call. Null and "" count as absent, and a number may be sent as text or text
/// as a number, since models do both.
class ToolArguments {
 public:
  /// Throws Error if an argument is unknown, missing or of the wrong type.
  ToolArguments(const boost::json::object& given, const std::vector<Parameter>& parameters);

  /// Empty if it is absent.
  std::string text(std::string_view name) const;
  std::optional<std::uint64_t> number(std::string_view name) const;

 private:
  std::map<std::string_view, std::string> values_;
};

/// A tool only reads. Its strings are literals.
struct Tool {
  std::string_view name;
  std::string_view description;
  /// Every tool takes `max_bytes` too.
  std::vector<Parameter> parameters;
  /// Writes the answer, or throws.
  std::function<void(const ToolArguments&, Brief&)> answer;
  /// How to get what an answer left out.
  std::string_view advice;
};

/// Lists and calls tools, in the forms that every revision of the protocol shares.
class ToolSet {
 public:
  /// An answer has at most `default_bytes` of text, unless its call gives `max_bytes`.
  ToolSet(std::vector<Tool> tools, std::size_t default_bytes, Rules rules);

  /// The result of `tools/list`.
  boost::json::object list() const;
  /// The result of `tools/call`, or nothing if there is no such tool. A tool's failure is a result
  /// too, so that the model can read it and try again.
  std::optional<boost::json::object> call(std::string_view name,
                                          const boost::json::object& arguments) const;

 private:
  std::vector<Tool> tools_;
  std::size_t default_bytes_;
  Rules rules_;
};

}  // namespace faultline::cli::mcp

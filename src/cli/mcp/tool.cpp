#include "cli/mcp/tool.h"

#include "base/text.h"
#include "faultline/error.h"
#include "report/json_values.h"

namespace faultline::cli::mcp {
namespace {

constexpr Parameter size_parameter{"max_bytes", Parameter::Type::positive_number,
                                   "The most text to return"};

[[noreturn]] void refuse_argument(std::string_view name, std::string_view complaint) {
  throw Error(Error::Code::invalid, concat({"'", name, "' ", complaint}));
}

/// The argument as text, which is empty for null.
std::string checked_text(const value& argument, const Parameter& parameter) {
  if (argument.is_null()) return "";
  std::string text =
      argument.is_string() ? std::string(argument.get_string()) : boost::json::serialize(argument);
  if (parameter.type == Parameter::Type::positive_number) {
    if (!text.empty() && to_number<std::int64_t>(text).value_or(0) <= 0) {
      refuse_argument(parameter.name, "must be a positive whole number");
    }
  } else if (!(argument.is_string() || argument.is_int64()) || text.find('\0') != npos) {
    refuse_argument(parameter.name, "must be text");
  }
  return text;
}

object input_schema(const Tool& tool, std::size_t default_bytes) {
  object properties;
  array required;
  for (const auto& [name, type, description, is_required] : tool.parameters) {
    properties[name] =
        type == Parameter::Type::text
            ? object{{"type", "string"}, {"description", description}}
            : object{{"type", "integer"}, {"description", description}, {"minimum", 1}};
    if (is_required) required.emplace_back(name);
  }
  properties[size_parameter.name] = merged(
      properties[size_parameter.name].as_object(),
      {{"minimum", Brief::min_size}, {"maximum", Brief::max_size}, {"default", default_bytes}});
  return {{"type", "object"},
          {"properties", properties},
          {"required", required},
          {"additionalProperties", false}};
}

object text_result(const std::string& text, bool is_error) {
  array content;
  content.emplace_back(object{{"type", "text"}, {"text", text}});
  return {{"content", content}, {"isError", is_error}};
}

}  // namespace

ToolArguments::ToolArguments(const object& given, const std::vector<Parameter>& parameters) {
  for (const auto& [name, argument] : given) {
    const auto parameter = std::ranges::find(parameters, std::string_view(name), &Parameter::name);
    if (parameter == parameters.end()) {
      std::string names;
      for (const Parameter& known : parameters) extend(names, ", ", known.name);
      refuse_argument(name, "is not an argument of this tool, which takes " + names);
    }
    values_[parameter->name] = checked_text(argument, *parameter);
  }
  for (const Parameter& parameter : parameters) {
    if (parameter.is_required && text(parameter.name).empty()) {
      refuse_argument(parameter.name, "is required");
    }
  }
}

std::string ToolArguments::text(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? "" : found->second;
}

std::optional<std::uint64_t> ToolArguments::number(std::string_view name) const {
  return to_number(text(name));
}

ToolSet::ToolSet(std::vector<Tool> tools, std::size_t default_bytes, Rules rules)
    : tools_(std::move(tools)), default_bytes_(default_bytes), rules_(std::move(rules)) {
  Brief::require_valid_size(default_bytes);
  for (Tool& tool : tools_) tool.parameters.push_back(size_parameter);
}

object ToolSet::list() const {
  const auto tool_json = [&](const Tool& tool) {
    return object{{"name", tool.name},
                  {"description", tool.description},
                  {"inputSchema", input_schema(tool, default_bytes_)},
                  {"annotations", object{{"readOnlyHint", true}, {"openWorldHint", false}}}};
  };
  object result;
  result["tools"] = list_of(tools_, tool_json);
  return result;
}

std::optional<object> ToolSet::call(std::string_view name, const object& arguments) const {
  const auto tool = std::ranges::find(tools_, name, &Tool::name);
  if (tool == tools_.end()) return std::nullopt;
  try {
    const ToolArguments checked(arguments, tool->parameters);
    Brief brief(checked.number(size_parameter.name).value_or(default_bytes_), rules_);
    tool->answer(checked, brief);
    return text_result(brief.render(tool->advice), /*is_error=*/false);
  } catch (const std::exception& error) {
    // The reason may repeat the name of a file or a test, so it is quoted. The smallest size suits
    // every call.
    Brief brief(Brief::min_size, rules_);
    brief.widen_lines_for(1);
    brief.add(0).say("The call failed.").quote("reason", replace_all(error.what(), "\n", " "));
    return text_result(brief.render(""), /*is_error=*/true);
  }
}

}  // namespace faultline::cli::mcp

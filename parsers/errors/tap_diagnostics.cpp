#include "parsers/errors/tap_diagnostics.h"

#include "base/pattern.h"
#include "base/text.h"

namespace faultline {
namespace {

std::string_view without_yaml_quotes(std::string_view value) {
  const bool is_quoted =
      value.size() >= 2 && starts_with_any(value, {"'", "\""}) && value.back() == value.front();
  return is_quoted ? value.substr(1, value.size() - 2) : value;
}

}  // namespace

void TapDiagnostics::read_comment(std::string_view text, LineNumber line) {
  static const Pattern place(
      R"(^(?:Failed test .*)?at (\S+) line (\d+)\.$|^\(?(?:from function .* )?in (?:test )?file (\S+), line (\d+)[,)]$)");
  text = trim(text);
  if (const auto found = place.find(text)) {
    if (!stated_.location.empty()) return;
    const std::string file = concat({(*found)[1], (*found)[3]});
    stated_.location = concat({file, ":", (*found)[2], (*found)[4]});
    stated_.site = file_name_of(file);
  } else if (!starts_with_any(text, {"Failed test ", "Looks like "})) {
    add_text(text, line);
  }
}

void TapDiagnostics::read_yaml(std::string_view text, LineNumber line) {
  if (text.empty()) return;
  key_indent_ = std::min(key_indent_, indent_of(text));
  const bool has_key = indent_of(text) == key_indent_;
  text = trim_left(text);
  if (has_key) {
    key_ = consume_until(text, ":");
    text = without_yaml_quotes(trim_left(text));
    if (is_any_of(text, {"", "|", "|-", ">", ">-"})) return;
  }
  read_value(text, line);
}

void TapDiagnostics::read_value(std::string_view value, LineNumber line) {
  if (is_any_of(key_, {"error", "message"})) {
    add_text(value, line);
  } else if (is_any_of(key_, {"operator", "expected", "actual", "diff"})) {
    if (line_ == 0) line_ = line;
    values_.append(concat({key_, ": ", value}));
  } else if (is_any_of(key_, {"at", "stack"})) {
    consume(value, "at ");
    stack_.read(concat({"at ", value}), line);
  } else if (key_ == "location") {
    stated_.location = value.substr(0, value.rfind(':'));
  } else if (key_ == "name") {
    error_type_ = value;
  } else if (key_ == "failureType") {
    failure_type_ = value;
  } else if (key_ == "exitCode") {
    is_of_process_ = true;
  }
}

void TapDiagnostics::add_text(std::string_view text, LineNumber line) {
  if (text.empty()) return;
  if (stated_.text.empty()) line_ = line;
  stated_.append(text);
}

Message TapDiagnostics::message() const {
  Message message = stack_.message();
  if (message.location.empty()) message = stated_;
  message.text.clear();
  const std::string& text = stated_.text.empty() ? values_.text : stated_.text;
  const std::string typed = error_type_.empty() ? text : concat({error_type_, ": ", text});
  for (const std::string_view line : split(typed, "\n")) message.append(line);
  // A comparison says nothing without the values below its first line.
  if (message.headline().ends_with(':') || starts_with_any(text, {"got: ", "operator: "})) {
    message.gist = replace_all(clip(message.text, Message::max_bytes / 4), "\n", " ");
  }
  return message;
}

}  // namespace faultline

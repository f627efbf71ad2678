#include "cli/args/flag.h"

#include <cmath>

#include "base/pattern.h"
#include "base/text.h"
#include "faultline/error.h"

namespace faultline::cli {
namespace {

[[noreturn]] void refuse_value(std::string_view wanted, std::string_view value) {
  throw Error(Error::Code::invalid, concat({"must be ", wanted, ", not '", value, "'"}));
}

// There is one `assign` for each alternative of Flag::Target.

void assign(std::string* text, const std::string& value) { *text = value; }

void assign(std::vector<std::string>* list, const std::string& value) { list->push_back(value); }

void assign(bool* is_on, const std::string& value) {
  const std::string word = to_lower(value);
  *is_on = is_any_of(word, {"true", "yes", "on", "1"});
  if (!*is_on && !is_any_of(word, {"false", "no", "off", "0"})) {
    refuse_value("true or false", value);
  }
}

void assign(AsCount target, const std::string& value) {
  const auto number = to_number<std::uint32_t>(value);
  if (!number) refuse_value("a whole number", value);
  *target.number = *number;
}

void assign(AsPositive target, const std::string& value) {
  const std::uint32_t number = to_number<std::uint32_t>(value).value_or(0);
  if (number == 0) refuse_value("a positive whole number", value);
  *target.number = number;
}

void assign(AsSize target, const std::string& value) {
  static const Pattern size(R"(^(\d{1,15}(?:\.\d+)?) ?([kmgt]?)i?b?$)");
  constexpr std::string_view units = "kmgt";
  constexpr double unit_ratio = 1024;
  constexpr double max_bytes = 1e18;
  const std::string text = to_lower(value);
  double bytes = 0;
  if (const auto found = size.find(text)) {
    const std::string_view unit = (*found)[2];
    const std::size_t power = unit.empty() ? 0 : units.find(unit) + 1;
    bytes = to_number<double>((*found)[1]).value_or(0) * std::pow(unit_ratio, power);
  }
  if (bytes < 1 || bytes > max_bytes) refuse_value("a size such as 500MB or 4GB", value);
  *target.bytes = static_cast<std::uint64_t>(bytes);
}

void assign(AsLink target, const std::string& value) {
  // A webhook's URL is a secret, so the message does not repeat the value.
  if (!is_web_link(value)) throw Error(Error::Code::invalid, "must start with http:// or https://");
  *target.url = value;
}

void assign(AsParameter target, const std::string& value) {
  target.parameters->emplace_back(target.name, value);
}

}  // namespace

std::string Flag::key() const { return replace_all(after(name, "--"), "-", "_"); }

std::string Flag::variable() const {
  std::string upper = key();
  for (char& c : upper) c = is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
  return "FAULTLINE_" + upper;
}

void Flag::set(const std::string& value, std::string_view origin) const try {
  std::visit([&](auto member) { assign(member, value); }, target);
} catch (const Error& error) {
  throw Error(error.code(), concat({origin, " ", error.what()}));
}

Flags operator+(Flags first, const Flags& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Flags settings(Flags flags) {
  for (Flag& flag : flags) flag.source = Flag::Source::anywhere;
  return flags;
}

Flags secret(std::string_view name, std::string_view help, Flag::Target target) {
  return {{name, "SECRET", help, target, Flag::Count::optional, Flag::Source::secret}};
}

}  // namespace faultline::cli

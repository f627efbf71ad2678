#include "cli/args/flag.h"

#include <cmath>

#include "base/pattern.h"
#include "faultline/error.h"

namespace faultline::cli {
namespace {

[[noreturn]] void refuse_setting(std::string_view wanted, std::string_view value) {
  throw Error(Error::Code::invalid, concat({"must be ", wanted, ", not '", value, "'"}));
}

}  // namespace

std::string Flag::key() const { return replace_all(std::string_view(name).substr(2), "-", "_"); }

std::string Flag::variable() const {
  std::string upper = key();
  for (char& c : upper) c = is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
  return "FAULTLINE_" + upper;
}

bool to_switch(const std::string& value) {
  const std::string word = to_lower(value);
  if (is_any_of(word, {"true", "yes", "on", "1"})) return true;
  if (!is_any_of(word, {"false", "no", "off", "0"})) refuse_setting("true or false", value);
  return false;
}

std::uint64_t to_count(const std::string& value) {
  const auto number = to_number<std::uint32_t>(value);
  if (!number) refuse_setting("a whole number", value);
  return *number;
}

std::uint64_t to_positive(const std::string& value) {
  const std::uint32_t number = to_number<std::uint32_t>(value).value_or(0);
  if (number == 0) refuse_setting("a positive whole number", value);
  return number;
}

std::string to_link(const std::string& value) {
  if (!is_web_link(value)) throw Error(Error::Code::invalid, "must start with http:// or https://");
  return value;
}

std::uint64_t to_size(const std::string& value) {
  static const Pattern size(R"(^(\d{1,15}(?:\.\d+)?) ?([kmgt]?)i?b?$)");
  constexpr double largest = 1e18;
  const std::string text = to_lower(value);
  double bytes = 0;
  if (const auto found = size.find(text)) {
    const std::size_t power =
        (*found)[2].empty() ? 0 : std::string_view("kmgt").find((*found)[2]) + 1;
    bytes = std::ldexp(to_number<double>((*found)[1]).value_or(0), static_cast<int>(10 * power));
  }
  if (bytes < 1 || bytes > largest) refuse_setting("a size such as 500MB or 4GB", value);
  return static_cast<std::uint64_t>(bytes);
}

}  // namespace faultline::cli

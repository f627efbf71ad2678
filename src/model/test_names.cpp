#include "model/test_names.h"

#include "base/pattern.h"
#include "base/text.h"

namespace faultline {
namespace {

/// A quick test that spares nearly every name the patterns of `test_key`.
bool may_vary(std::string_view name) {
  constexpr int dashes_in_uuid = 4;
  return contains_any(name, {"0x", "/tmp/", "Temp", "/var/folders/", "pytest-of-"}) ||
         std::ranges::count(name, '-') >= dashes_in_uuid;
}

}  // namespace

std::string dotted_name(std::string_view name) {
  std::string_view path = before(name, "::");
  const std::string_view rest = after(name, "::");
  if (!consume_suffix(path, ".py")) return std::string(name);
  while (consume(path, "./") || consume(path, "../")) {
  }
  std::string key(path);
  std::ranges::replace_if(key, [](char c) { return c == '/' || c == '\\'; }, '.');
  if (rest.empty()) return key;
  const std::string_view base = before(rest, "[");
  return concat({key, ".", replace_all(base, "::", "."), rest.substr(base.size())});
}

std::string test_key(std::string_view name) {
  if (!may_vary(name)) return dotted_name(name);
  // Short numbers such as 0xFF are parameters that someone chose.
  static const Pattern address(
      R"((\bat |@ ?)0x[[:xdigit:]]{6,16}\b|\b0x0*(?:7f|5[56]|c0)[[:xdigit:]]{8,10}\b)");
  static const Pattern uuid(
      R"([[:xdigit:]]{8}-[[:xdigit:]]{4}-[1467][[:xdigit:]]{3}-[89abAB][[:xdigit:]]{3}-[[:xdigit:]]{12})");
  static const Pattern pytest_folder(R"(pytest-of-[^/\\]+[/\\]+pytest-\d+(?:[/\\]+popen-gw\d+)?)");
  static const Pattern macos_folder(R"((?:/private)?/var/folders/[^/]+/[^/]+/T/)");
  static const Pattern temporary_name(
      R"(((?:/tmp/|[/\\]Temp[/\\]+))(?:\.?tmp\.?\w{6,}|[\w-]*\d\w{5,}|[\w-]*\w{5,}\d\w*|[\w-]*\w{3}\d\w{2,}))");
  std::string key(name);
  address.replace(key, R"(\1<address>)");
  uuid.replace(key, "<uuid>");
  macos_folder.replace(key, "/tmp/");
  pytest_folder.replace(key, "<temporary>");
  temporary_name.replace(key, R"(\1<temporary>)");
  return dotted_name(key);
}

std::string_view test_family(std::string_view name) {
  static const Pattern gtest(R"(^([\w/]+\.\w+)/\w+$)");
  const bool may_be_gtest = contains(name, "/") && !contains(name, "::");
  if (const auto found = may_be_gtest ? gtest.find(name) : std::nullopt) return (*found)[1];
  return name.ends_with(']') && !name.starts_with('[') ? trim_right(before(name, "[")) : name;
}

std::string_view test_leaf(std::string_view key) {
  return key.substr(before(key, "[").find_last_of(".:") + 1);
}

}  // namespace faultline

#include "quarantine/skip_lists.h"

#include <fmt/core.h>
#include <set>

#include "base/text.h"
#include "model/pytorch_names.h"
#include "model/run_fields.h"
#include "model/test_names.h"

namespace faultline {
namespace {

std::string python_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const bool is_plain = static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\';
    literal += is_plain ? std::string(1, c) : fmt::format("\\x{:02x}", c);
  }
  return literal + '"';
}

}  // namespace

std::string pytest_plugin(std::span<const Quarantine> quarantines) {
  std::string whole;
  std::string disabled;
  for (const Quarantine& quarantine : quarantines) {
    const std::string key = dotted_name(quarantine.test);
    if (quarantine.in_any_module) {
      disabled += fmt::format("    ({}, {}),\n", python_literal(before(key, ".")),
                              python_literal(after(key, ".")));
    } else {
      whole += "    " + python_literal(key) + ",\n";
    }
  }
  return fmt::format(R"py("""Deselects the tests that faultline has in quarantine."""

import re

NAMES = frozenset([
{}])
# From PyTorch's issues: the start of a class's name, and a method.
DISABLED = (
{})
DTYPE_SUFFIX = re.compile({})


def is_quarantined(item):
    path, _, rest = item.nodeid.partition("::")
    name, bracket, parameters = rest.partition("[")
    module = path.rsplit(".", 1)[0].lstrip("./").replace("/", ".")
    family = module + "." + name.replace("::", ".")
    if family in NAMES or family + bracket + parameters in NAMES:
        return True
    owner, method = family.split(".")[-2:]
    methods = (method, method + bracket + parameters, DTYPE_SUFFIX.sub("", method))
    return any(own in methods and owner.startswith(start) for start, own in DISABLED)


def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if is_quarantined(item)])
    items[:] = [item for item in items if not is_quarantined(item)]
)py",
                     whole, disabled, python_literal(dtype_suffix_expression));
}

std::string gtest_filter(std::span<const Quarantine> quarantines) {
  std::set<std::string> names;
  for (const Quarantine& quarantine : quarantines) {
    std::string name = quarantine.test;
    if (contains(name, ".py::")) continue;
    // A filter has no escapes, so its own characters are matched by the wildcard for one.
    std::ranges::replace_if(name, [](char c) { return c == ':' || c == '*' || c == '\n'; }, '?');
    if (test_family(name) == name) names.insert(name + "/*");
    names.insert(std::move(name));
  }
  return names.empty() ? "*\n" : "-" + joined(names, ":") + "\n";
}

}  // namespace faultline

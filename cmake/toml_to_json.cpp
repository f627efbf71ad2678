// A step of the build: converts a TOML file to JSON, which the program reads many times faster.
// It leaves out the examples of rules, which only the tests need.
// Usage: toml_to_json INPUT OUTPUT

#include <toml++/toml.h>

#include <fstream>
#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  try {
    toml::table document = toml::parse_file(argv[1]);
    for (auto&& [effect, rules] : document) {
      for (toml::node& rule : *rules.as_array()) {
        rule.as_table()->erase("matches");
        rule.as_table()->erase("rejects");
      }
    }
    std::ofstream output(argv[2]);
    output << toml::json_formatter(document, toml::format_flags::allow_unicode_strings)
           << std::flush;
    return output ? 0 : 1;
  } catch (const toml::parse_error& error) {
    std::cerr << argv[1] << ':' << error.source().begin.line << ": " << error.description() << '\n';
    return 1;
  }
}

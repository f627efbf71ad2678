// Checks that the fast scan and the line-by-line reference read the given logs alike.
// scripts/compare-scanning runs it on a folder.

#include <fcntl.h>

#include <iostream>

#include "base/file.h"
#include "faultline/error.h"
#include "parsers/input/archive.h"
#include "tests/support/reference_parsing.h"

int main(int argc, char** argv) {
  using namespace faultline;
  int same = 0;
  int different = 0;
  for (const char* path : std::span(argv, argc).subspan(1)) {
    try {
      const File file = File::open(path, O_RDONLY);
      Archive archive(file.descriptor());
      while (const std::optional<std::string> entry = archive.next_entry()) {
        std::string log;
        for (std::string_view bytes; !(bytes = archive.read()).empty();) log += bytes;
        const bool is_same = parse_with(Scanning::ahead, log) == parse_with(Scanning::by_line, log);
        ++(is_same ? same : different);
        if (!is_same) std::cout << "differs: " << path << ' ' << *entry << '\n';
      }
    } catch (const Error& error) {
      std::cout << "skipped: " << path << ": " << error.what() << '\n';
    }
  }
  std::cout << same << " logs are read alike, and " << different << " differently\n";
  return same > 0 && different == 0 ? 0 : 1;
}

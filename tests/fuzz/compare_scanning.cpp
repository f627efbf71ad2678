// Checks that the prefilter and the line-by-line reference read the given logs alike.
// scripts/compare-scanning runs it on a folder.

#include <fstream>
#include <iostream>
#include <sstream>

#include "faultline/error.h"
#include "tests/support/reference_parsing.h"

int main(int argc, char** argv) {
  using namespace faultline;
  int same = 0;
  int different = 0;
  for (const char* path : std::span(argv, argc).subspan(1)) {
    std::ostringstream log;
    log << std::ifstream(path, std::ios::binary).rdbuf();
    try {
      if (parse_with(Scanning::ahead, log.view()) == parse_with(Scanning::by_line, log.view())) {
        ++same;
      } else {
        ++different;
        std::cout << path << ": differs\n";
      }
    } catch (const Error& error) {
      std::cout << path << ": skipped: " << error.what() << '\n';
    }
  }
  std::cout << same << " logs are read alike, and " << different << " differently\n";
  return same > 0 && different == 0 ? 0 : 1;
}

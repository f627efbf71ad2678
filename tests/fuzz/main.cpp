// libFuzzer's entry points. The argument --target=NAME, which libFuzzer ignores, picks the target.

#include <cstdint>
#include <iostream>
#include <span>

#include "base/text.h"
#include "tests/fuzz/targets.h"

namespace {

faultline::FuzzTarget chosen;

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  for (std::string_view argument : std::span(*arguments, *count)) {
    if (!faultline::consume(argument, "--target=")) continue;
    for (const faultline::FuzzTarget& target : faultline::fuzz_targets()) {
      if (target.name == argument) chosen = target;
    }
  }
  if (chosen.run) return 0;
  std::cerr << "Give --target=NAME, with the name of a file in tests/fuzz/seeds.\n";
  std::_Exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  constexpr int leave_out_of_corpus = -1;
  return chosen.run({reinterpret_cast<const char*>(bytes), size}) ? 0 : leave_out_of_corpus;
}

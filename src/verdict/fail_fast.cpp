#include "verdict/fail_fast.h"

#include "base/pattern.h"
#include "base/text.h"

namespace faultline {

bool is_in_fail_fast_step(const Failure& failure) {
  static const Pattern flag(
      R"(\s(?:--bail|--?failfast|--fail-fast|--stop-on-failure)(?:\s|$|=[1t])|\bunittest\b.*\s-f\b)");
  if (flag.find(failure.step)) return true;
  // Cargo starts no further program after one has failed. Documentation tests are its last.
  return contains(failure.step, "cargo test") && !contains(failure.step, "--no-fail-fast") &&
         !contains(failure.scope, "Doc-tests");
}

}  // namespace faultline

#include "cli/inputs/skipped_files.h"

#include <mutex>

#include "base/text.h"
#include "report/terminal.h"

namespace faultline::cli {

void print_skipped(std::string_view archive, const std::vector<SkippedFile>& skipped) {
  constexpr std::size_t max_others = 20;
  static std::mutex mutex;  // guards standard error, since archives are read in parallel
  const std::scoped_lock lock(mutex);
  std::size_t others = 0;
  for (const auto& [file, reason, may_be_log] : skipped) {
    if (!may_be_log && ++others > max_others) continue;
    print_error(concat({"in ", archive, ", skipped ", fit(file, 0), ": ", reason}));
  }
  if (others > max_others) {
    print_error(concat({"in ", archive, ", skipped ", counted(others - max_others, "more file")}));
  }
}

}  // namespace faultline::cli

// What the commands that call GitHub share.
#pragma once

#include <chrono>
#include <cstdint>
#include <thread>

#include "base/text.h"
#include "faultline/error.h"
#include "report/terminal.h"

namespace faultline::cli {

/// The largest log that is downloaded: 4 GiB.
constexpr std::uint64_t max_download_bytes = std::uint64_t{4} << 30U;

/// Returns what `work` returns. While it throws an `unavailable` Error, it is tried again after a
/// pause that doubles, for half a minute in all.
template <typename Work>
auto with_retries(Work work) {
  constexpr std::chrono::seconds longest_pause(16);
  for (std::chrono::seconds pause(1);; pause *= 2) {
    try {
      return work();
    } catch (const Error& error) {
      if (error.code() != Error::Code::unavailable || pause > longest_pause) throw;
      print_error(concat({error.what(), "; trying again"}));
      std::this_thread::sleep_for(pause);
    }
  }
}

}  // namespace faultline::cli

// Checks the CUDA sketcher against the scalar reference, and prints its throughput.
// Exits 0 if they agree, 1 if they do not, and 2 if there is no device.

#include <algorithm>
#include <chrono>
#include <exception>
#include <iostream>

#include "gpu/cuda_sketcher.h"
#include "gpu/parity.h"

namespace faultline::gpu {
namespace {

bool report_parity(Sketcher& sketcher) {
  const std::vector<std::string> failures = parity_failures(sketcher);
  for (const std::string& name : failures) {
    std::cout << sketcher.name() << " DIFFERS: " << name << '\n';
  }
  if (failures.empty()) std::cout << sketcher.name() << " gives the scalar bits\n";
  return failures.empty();
}

double best_seconds(Sketcher& sketcher, const LineBatch& lines, Keep keep,
                    std::vector<Sketch>& sketches) {
  double best = 1e9;
  for (int run = 0; run < 5; ++run) {
    const auto start = std::chrono::steady_clock::now();
    sketcher.sketch(lines, keep, sketches);
    best = std::min(
        best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

bool report_throughput(Sketcher& device) {
  const LineBatch lines = sample_lines(5'000'000);
  const auto print_rate = [&](const char* what, double seconds) {
    std::cout << what << ": " << static_cast<double>(lines.size()) / seconds / 1e6
              << " M lines/s\n";
  };
  std::vector<Sketch> expected;
  std::vector<Sketch> actual;
  print_rate("the bare copy to the device", seconds_to_copy(lines.bytes().size()));
  print_rate("scalar, one core",
             best_seconds(*make_scalar_sketcher(), lines, Keep::every_line, expected));
  print_rate("every line, copies included", best_seconds(device, lines, Keep::every_line, actual));
  bool agrees = actual == expected;
  print_rate("distinct shapes, copies included",
             best_seconds(device, lines, Keep::distinct_shapes, actual));
  keep_distinct(expected);
  agrees = agrees && actual == expected;
  if (!agrees) std::cout << device.name() << " DIFFERS on the timed lines\n";
  return agrees;
}

}  // namespace
}  // namespace faultline::gpu

int main() {
  using namespace faultline::gpu;
  try {
    if (!report_parity(*make_pipeline("the emulated kernel", make_emulated_stream(),
                                      make_emulated_stream()))) {
      return 1;
    }
    const auto device = make_cuda_sketcher();
    return report_parity(*device) && report_throughput(*device) ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}

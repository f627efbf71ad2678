// Checks the CUDA sketcher against the scalar reference, and measures it.
// Exits 0 if they agree, 1 if they do not, and 2 if there is no device or it faults.
// With --emulated it does the same on the emulation, which tests this program and times no GPU.

#include <algorithm>
#include <chrono>
#include <exception>
#include <functional>
#include <iomanip>
#include <iostream>
#include <span>

#include "gpu/device_sketcher.h"
#include "gpu/parity.h"

namespace faultline::gpu {
namespace {

/// The device under test.
struct Subject {
  std::string name;
  std::function<std::unique_ptr<Queue>()> open_queue;
  Chunk::Limits limits;
  std::unique_ptr<Sketcher> sketcher = make_device_sketcher(name, open_queue, limits);
};

/// As many chunks as are in flight when two threads feed the device.
constexpr std::size_t stream_count = 4;
constexpr std::size_t rounds = 8;

double best_seconds(const std::function<void()>& work) {
  std::chrono::duration<double> best = std::chrono::hours(1);
  for (int run = 0; run < 5; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  return best.count();
}

void print_rate(const std::string& what, std::size_t lines, const std::function<void()>& work) {
  std::cout << "  " << what << ": " << static_cast<double>(lines) / best_seconds(work) / 1e6
            << " M lines/s\n";
}

Chunk& fill(SketchStream& stream, const LineBatch& lines, std::size_t count) {
  Chunk& chunk = stream.empty_chunk();
  for (std::size_t i = 0; i < count && !chunk.is_full(); ++i) chunk.add(lines[i]);
  return chunk;
}

bool report_parity(const Subject& device) {
  const std::vector<std::string> failures = parity_failures(*device.sketcher, device.limits.lines);
  for (const std::string& name : failures) std::cout << device.name << " DIFFERS: " << name << '\n';
  if (failures.empty()) std::cout << device.name << " gives the scalar bits\n";
  return failures.empty();
}

/// Times chunks that are already in pinned memory, as a feed's are.
void report_throughput(const Subject& device, Sketcher& cpu, const LineBatch& lines) {
  std::vector<std::unique_ptr<SketchStream>> streams(stream_count);
  std::vector<const Chunk*> chunks(stream_count);
  for (std::size_t i = 0; i < stream_count; ++i) {
    streams[i] = device.sketcher->open_stream();
    chunks[i] = &fill(*streams[i], lines, lines.size());
  }
  const LineBatch& pinned = chunks[0]->lines();
  const std::size_t total = rounds * stream_count;
  std::cout << "Chunks of " << pinned.size() << " lines and " << pinned.bytes().size()
            << " bytes:\n";

  const std::unique_ptr<Queue> queue = device.open_queue();
  const Buffer<char> target(queue->device_memory(), pinned.bytes().size());
  print_rate("the bare copy of their text", total * pinned.size(), [&] {
    for (std::size_t i = 0; i < total; ++i) {
      queue->upload(target.get(), pinned.bytes().data(), pinned.bytes().size());
    }
    queue->wait();
  });
  std::size_t kept = 0;
  print_rate("distinct shapes, with copies both ways", total * pinned.size(), [&] {
    for (std::size_t i = 0; i < total + stream_count; ++i) {
      SketchStream& stream = *streams[i % stream_count];
      if (i >= stream_count) kept = stream.finish().size;
      if (i < total) stream.start(*chunks[i % stream_count]);
    }
  });
  std::cout << "  sketches that came back from each: " << kept << '\n';

  std::vector<Sketch> sketches;
  print_rate("every line, from and to unpinned memory", lines.size(),
             [&] { device.sketcher->sketch(lines, sketches); });
  print_rate("every line, on one core with " + cpu.name(), lines.size(),
             [&] { cpu.sketch(lines, sketches); });
}

/// Finds the smallest batch from which the device is faster at every size that is tried.
void report_break_even(const Subject& device, Sketcher& cpu, const LineBatch& lines) {
  const std::unique_ptr<SketchStream> on_device = device.sketcher->open_stream();
  const std::unique_ptr<SketchStream> on_cpu = cpu.open_stream();
  std::size_t wins_from = 0;
  for (std::size_t size = device.limits.lines; size > 0; size /= 2) {
    const Chunk& chunk = fill(*on_device, lines, size);
    const auto seconds_on = [&](SketchStream& stream) {
      return best_seconds([&] {
        stream.start(chunk);
        stream.finish();
      });
    };
    if (seconds_on(*on_device) >= seconds_on(*on_cpu)) break;
    wins_from = size;
  }
  std::cout << "Against one core with " << cpu.name() << ", the device wins "
            << (wins_from == 0 ? "at no size" : "from " + std::to_string(wins_from) + " lines")
            << '\n';
}

bool check(const Subject& device) {
  if (!report_parity(device)) return false;
#ifdef FAULTLINE_WITHOUT_HIGHWAY
  const std::unique_ptr<Sketcher> cpu = make_scalar_sketcher();
#else
  const std::unique_ptr<Sketcher> cpu = make_simd_sketcher();
#endif
  const LineBatch lines = sample_lines(stream_count * device.limits.lines);
  std::cout << std::fixed << std::setprecision(1);
  report_throughput(device, *cpu, lines);
  report_break_even(device, *cpu, lines);
  return true;
}

int run(std::span<char*> arguments) {
  const Subject emulation{"the emulated kernel",
                          [] { return make_emulated_queue(Completion::only_when_waited_for); },
                          {512, 1U << 16U}};
  if (arguments.size() == 1 && arguments[0] == std::string_view("--emulated")) {
    return check(emulation) ? 0 : 1;
  }
  if (!arguments.empty()) {
    std::cerr << "Usage: faultline_gpu_check [--emulated]\n";
    return 2;
  }
  if (!report_parity(emulation)) return 1;
  const Subject device{device_name(), make_cuda_queue, device_chunk};
  std::cout << device.name << ": " << describe_kernel() << '\n';
  return check(device) ? 0 : 1;
}

}  // namespace
}  // namespace faultline::gpu

int main(int argc, char** argv) {
  try {
    return faultline::gpu::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}

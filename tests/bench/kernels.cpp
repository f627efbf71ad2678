// The in-memory half of scripts/bench. Each command reads lines from standard input.
//   clean             prints them without their prefixes
//   sketch BACKEND   prints seconds, a checksum of the sketches, and the kernel's name
//   cluster          prints seconds, the number of clusters, and peak megabytes
//   problems         takes each line for a test's failure and a cluster of its own, and prints
//                    seconds and the number of problems
// Two read files instead.
//   lines LOG...     reads logs with no rule tried and no report made, and prints the lines read
//   feed DATABASE    feeds its passing logs to a kernel that costs nothing, as `recluster`
//                    would feed a GPU, and prints seconds, the lines read, and the lines and
//                    chunks fed

#include <fcntl.h>
#include <sys/resource.h>

#include <atomic>
#include <boost/unordered/unordered_flat_set.hpp>
#include <chrono>
#include <iostream>
#include <span>
#include <unordered_set>

#include "cluster/clustering.h"
#include "faultline/log_parser.h"
#include "faultline/triage.h"
#include "gpu/device_sketcher.h"
#include "service/recluster/backend.h"
#include "service/recluster/executor.h"
#include "store/clusters/placement.h"
#include "store/runs/jobs.h"
#include "triage/log_source.h"

namespace faultline {
namespace {

template <typename Work>
double seconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void clean() {
  LogParser parser({.on_line = [](std::string_view line) { std::cout << line << '\n'; }});
  for (std::string line; std::getline(std::cin, line);) parser.feed(line + '\n');
  parser.finish();
}

void read_lines(std::span<const std::string> files) {
  LineNumber lines = 0;
  const auto options_for = [](const std::string&) { return ParseOptions{.lines_only = true}; };
  const auto take = [&](const std::string&, std::optional<LogReport> log) {
    lines += log.value().lines;
  };
  for (const std::string& file : files) {
    read_logs(File::open(file, O_RDONLY).descriptor(), {options_for, take}, {});
  }
  std::cout << lines << '\n';
}

void sketch(Backend backend) {
  constexpr std::size_t batch_size = std::size_t{1} << 18U;
  const auto sketcher = make_sketcher(backend);
  double seconds = 0;
  std::uint64_t checksum = 0;
  std::vector<Sketch> sketches;
  for (LineBatch batch; std::cin; batch.clear()) {
    for (std::string line; batch.size() < batch_size && std::getline(std::cin, line);) {
      batch.add(line);
    }
    seconds += seconds_of([&] { sketcher->sketch(batch, sketches); });
    for (const Sketch& line : sketches) {
      for (const std::uint32_t band : line.bands) {
        checksum = shape_step(checksum + line.shape, band);
      }
    }
  }
  std::cout << seconds << ' ' << checksum << ' ' << sketcher->name() << '\n';
}

void cluster() {
  std::vector<Message> messages;
  for (std::string line; std::getline(std::cin, line);) messages.push_back({line});
  std::vector<std::uint64_t> placed;
  const double seconds = seconds_of([&] {
    std::vector<Signature> signatures;
    boost::unordered_flat_set<std::uint64_t> seen;
    for (const Message& message : messages) {
      Signature signature = make_signature(message, {});
      if (seen.insert(signature.id).second) signatures.push_back(std::move(signature));
    }
    placed = Clustering(*make_simd_sketcher()).place(signatures);
  });
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  std::cout << seconds << ' ' << std::unordered_set(placed.begin(), placed.end()).size() << ' '
            << usage.ru_maxrss / 1024 << '\n';
}

void problems() {
  constexpr std::size_t tests_per_file = 20;
  LogReport log;
  for (std::string line; std::getline(std::cin, line);) {
    const std::size_t number = log.failures.size();
    log.failures.push_back({.test = "tests/test_" + std::to_string(number / tests_per_file) +
                                    ".py::test_" + std::to_string(number),
                            .message = {line},
                            .cluster = number + 1});
  }
  std::size_t count = 0;
  const double seconds = seconds_of([&] { count = find_problems({&log, 1}).size(); });
  std::cout << seconds << ' ' << count << '\n';
}

/// Takes chunks of a GPU's size, counts them, and returns no sketch.
struct FreeSketcher final : Sketcher {
  struct Stream final : SketchStream {
    explicit Stream(FreeSketcher& sketcher) : owner(sketcher) {}

    Chunk& empty_chunk() override {
      own.clear();
      return own;
    }
    void start(const Chunk& chunk) override {
      owner.lines += chunk.lines().size();
      ++owner.chunks;
    }
    GroupedSketches finish() override { return {}; }

    FreeSketcher& owner;
    Chunk own{gpu::device_chunk, *std::pmr::new_delete_resource()};
  };

  std::string name() const override { return "free"; }
  void sketch(const LineBatch& batch, std::vector<Sketch>& sketches) override {
    sketches.resize(batch.size());
  }
  std::unique_ptr<SketchStream> open_stream() override { return std::make_unique<Stream>(*this); }

  std::atomic<std::size_t> lines = 0;
  std::atomic<std::size_t> chunks = 0;
};

void feed(const std::string& database) {
  Store store(database, Store::Access::read);
  auto owned = std::make_unique<FreeSketcher>();
  const FreeSketcher& sketcher = *owned;
  const std::unique_ptr<Executor> executor = make_local_executor({}, std::move(owned));
  const RowId project = list_projects(*store.read()).at(0).id;
  const std::vector<RowId> jobs = list_jobs(*store.read(), project);
  std::uint64_t lines = 0;
  const double seconds = seconds_of([&] {
    executor->learn_noise(store, jobs, [&](std::span<const JobNoise> batch) {
      for (const JobNoise& learnt : batch) lines += learnt.lines_read;
    });
  });
  std::cout << seconds << ' ' << lines << ' ' << sketcher.lines << ' ' << sketcher.chunks << '\n';
}

}  // namespace
}  // namespace faultline

int main(int argc, char** argv) {
  try {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.at(0) == "clean") faultline::clean();
    if (arguments.at(0) == "sketch") faultline::sketch(faultline::backend_named(arguments.at(1)));
    if (arguments.at(0) == "cluster") faultline::cluster();
    if (arguments.at(0) == "problems") faultline::problems();
    if (arguments.at(0) == "lines") faultline::read_lines(std::span(arguments).subspan(1));
    if (arguments.at(0) == "feed") faultline::feed(arguments.at(1));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}

#include <filesystem>
#include <fstream>
#include <random>

#include "base/text.h"
#include "tests/support/logs.h"
#include "tests/support/reference_parsing.h"

namespace faultline {
namespace {

/// Lines of every format and rule, and some with secrets.
std::vector<std::string> lines_of_all_kinds() {
  const std::filesystem::directory_iterator folder(FAULTLINE_SOURCE "/tests/fuzz/seeds");
  std::vector<std::filesystem::path> seeds(begin(folder), end(folder));
  std::ranges::sort(seeds);
  std::vector<std::string> lines;
  for (const std::filesystem::path& seed : seeds) {
    std::ifstream file(seed);
    for (std::string line; std::getline(file, line);) lines.push_back(line);
  }
  for (const Rule& rule : Rules().book().rules()) {
    lines.insert(lines.end(), rule.matches.begin(), rule.matches.end());
  }
  return lines;
}

/// Runs of those lines, with colour, secrets and line ends put in at random places.
std::string shuffled_log(std::span<const std::string> lines, std::size_t size, unsigned seed) {
  constexpr std::array<std::string_view, 8> insertions{
      "\x1b[1m",          "\r",           "\n",    " password=cone6cone10 ",
      " https://a:b9@c ", " kiln-123456", "^[[0m", "\n-----BEGIN PRIVATE KEY-----\nZmFpbA==\n"};
  std::mt19937 random(seed);
  std::string log = progress_lines(1);
  for (std::size_t index = 0; log.size() < size; ++index) {
    if (random() % 8 == 0) index = random();
    std::string line = lines[index % lines.size()];
    if (random() % 3 == 0) {
      line.insert(clip(line, random() % (line.size() + 1)).size(),
                  insertions.at(random() % insertions.size()));
    }
    log += line + '\n';
  }
  return log;
}

void expect_same_as_reference(const std::string& log, const Rules& rules) {
  const Parsed fast = parse_with(Scanning::by_window, log, rules);
  const Parsed reference = parse_with(Scanning::by_line, log, rules);
  EXPECT_EQ(fast.masked_text, reference.masked_text);
  EXPECT_TRUE(fast.report == reference.report) << log;
  EXPECT_TRUE(contains(fast.masked_text, "password=***"));
}

TEST(WindowScanner, AgreesWithTheReferenceOnShuffledLogs) {
  const std::vector<std::string> lines = lines_of_all_kinds();
  for (unsigned seed = 0; seed < 20; ++seed) {
    expect_same_as_reference(shuffled_log(lines, 12'000, seed), {});
  }
}

TEST(WindowScanner, AgreesWithTheReferenceAcrossWindowsAndWithAUsersSecrets) {
  const std::string log = shuffled_log(lines_of_all_kinds(), 2 * LineWindows::window_bytes, 0);
  for (const std::string_view literals : {"", "literals = ['KILN-']"}) {
    const std::string toml = concat({"[[secret]]\npattern = 'kiln-\\d+'\n", literals});
    expect_same_as_reference(log, Rules::parse(toml, "faultline.toml"));
  }
}

TEST(WindowQueue, ScanningAheadChangesNothingWhereverTheLogEnds) {
  constexpr std::size_t batch = WindowQueue::windows_per_batch;
  // Mostly plain output, which is quick to parse.
  const std::string part =
      shuffled_log(lines_of_all_kinds(), 3000, 1) + std::string(14'000, 'x') + '\n';
  for (const std::size_t queued : {std::size_t{1}, batch, WindowQueue::max_batches * batch + 1}) {
    std::string log;
    for (std::size_t i = 0; i < 4 * (WindowQueue::windows_before_thread + queued); ++i) log += part;
    EXPECT_TRUE(parse_with(Scanning::ahead, log) == parse_with(Scanning::by_window, log)) << queued;
  }
}

}  // namespace
}  // namespace faultline

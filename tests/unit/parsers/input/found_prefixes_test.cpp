#include <fmt/format.h>

#include <fstream>
#include <random>
#include <sstream>

#include "base/text.h"
#include "parsers/input/line_windows.h"
#include "tests/support/logs.h"
#include "tests/support/properties.h"

namespace faultline {
namespace {

std::string source_file(std::string_view path) {
  std::ostringstream file;
  file << std::ifstream(concat({FAULTLINE_SOURCE "/", path})).rdbuf();
  return file.str();
}

const std::vector<std::string>& clean_logs() {
  static const std::vector<std::string> logs{
      source_file("examples/pytest.log"),
      source_file("examples/gtest.log"),
      source_file("tests/fuzz/seeds/go-test.log"),
      source_file("tests/fuzz/seeds/unittest.log"),
      source_file("tests/fuzz/seeds/mocha.log"),
      "Traceback (most recent call last):\n  File \"kiln.py\", line 3, in fire\n    heat()\n"
      "ValueError: too warm\n",
      "Compiling kiln.c\nkiln.c: In function 'fire':\nkiln.c:7:3: error: 'heat' undeclared\n"
      "    7 |   heat = 1;\n      |   ^~~~\nmake: *** [Makefile:4: kiln.o] Error 1\n"};
  return logs;
}

/// Puts `prefix` before each line. In it, `{0}` is the line's index and `{1}` a slow clock. A blank
/// line loses the prefix's trailing blanks.
std::string prefixed(std::string_view log, std::string_view prefix) {
  std::string text;
  int index = 0;
  for (const std::string_view line : split(log, "\n")) {
    text += trim_right(fmt::format(fmt::runtime(prefix), index, index / 20).append(line));
    text += '\n';
    ++index;
  }
  return text;
}

/// The lines of both logs, each in its own order.
std::string interleaved(std::string_view one, std::string_view other, unsigned seed) {
  std::mt19937 random(seed);
  std::string text;
  while (!one.empty() || !other.empty()) {
    std::string_view& log = other.empty() || (!one.empty() && random() % 2 == 0) ? one : other;
    text += concat({consume_until(log, "\n"), "\n"});
  }
  return text;
}

std::vector<std::string> failures_in(std::string_view log) {
  return failures_of(triaged_in_chunks(log, log.size()));
}

std::string as_parsed(std::string_view log) {
  std::string lines;
  const auto keep = [&](std::string_view line) { lines += concat({line, "\n"}); };
  triaged_in_chunks(log, log.size(), {.on_line = keep});
  return lines;
}

/// The report, less its note of which source failed.
LogReport without_source(LogReport report) {
  std::erase_if(report.unlisted_errors, [](const UnlistedError& error) {
    return error.text.starts_with("a failure printed by ");
  });
  return report;
}

TEST(FoundPrefixes, LeaveTheReportAsItIs) {
  for (const std::string& log : clean_logs()) {
    const LogReport clean = triaged_in_chunks(log, log.size());
    for (const std::string_view prefix : {"tests-1  | ",
                                          "\x1b[36mtests_1  |\x1b[0m ",
                                          "api:test: ",
                                          "@shop/api: ",
                                          "packages/api test: ",
                                          "2025-03-01T10:00:00.{0:09}Z stdout F ",
                                          "[{1:5}s] ",
                                          "10:00:{1:02}  ",
                                          "    ",
                                          "\t",
                                          "[pod/tests-7d9f/main] ",
                                          "tests-7d9f main ",
                                          "Mar 01 10:00:{1:02} host run.sh[812]: ",
                                          "[0] ",
                                          "[Linux build] ",
                                          "10:00:01 web.1  | ",
                                          "[10:00:{1:02}]W:\t [Step 1/2] ",
                                          "[10:00:01][Step 1/2] ",
                                          "{0:6}\t",
                                          "1>",
                                          "17000{0:05}.25 ",
                                          "app-1  | 2025-03-01T10:00:00Z api:test: ",
                                          "[{1:5}s] [linux] "}) {
      EXPECT_TRUE(without_source(triaged_in_chunks(prefixed(log, prefix), 100)) == clean)
          << prefix << before(log, "\n");
    }
  }
}

TEST(FoundPrefixes, MayHaveAnyShapeAndCoverOnlyAStretch) {
  EXPECT_TRUE(holds([] {
    const auto word = [] { return word_for(*rc::gen::inRange(0, 1000)); };
    const auto layer = [&] {
      const std::string name = word() + *rc::gen::element<std::string>("-1", "_2", ".3", "/4");
      return *rc::gen::element<std::string>(name + "  | ", "[" + name + "] ", "(" + name + ") ",
                                            name + ": ", name + " " + word() + " ", name + "> ",
                                            name + "\t", "[{1:4}s] ", "{0:5}\t", "+{0}ms: ");
    };
    const std::string prefix = *rc::gen::arbitrary<bool>() ? layer() : layer() + layer();
    const std::string& log = *rc::gen::elementOf(clean_logs());
    const std::string around = progress_lines(*rc::gen::inRange(0, 20));
    const std::string stretch = concat({around, prefixed(log, prefix), around});
    RC_LOG() << prefix << before(log, "\n");
    RC_ASSERT(failures_in(stretch) == failures_in(concat({around, log, around})));
  }));
}

TEST(FoundPrefixes, LastFromOneWindowToTheNextHoweverTheBytesArrive) {
  const std::string log = progress_lines(8000) + clean_logs().front();
  ASSERT_GT(log.size(), 2 * LineWindows::window_bytes);
  const LogReport clean = triaged_in_chunks(log, log.size());
  for (const std::string_view prefix : {"tests-1  | ", "  ", "{0:6}\t"}) {
    for (const std::size_t chunk_size : {1U, 5000U, 1'000'000U}) {
      EXPECT_TRUE(without_source(triaged_in_chunks(prefixed(log, prefix), chunk_size)) == clean)
          << prefix;
    }
  }
}

TEST(FoundPrefixes, KeepInterleavedSourcesApart) {
  EXPECT_TRUE(holds([] {
    const auto [first, second] = *rc::gen::element<std::pair<std::string, std::string>>(
        std::pair("tests-1  | ", "tests-2  | "), std::pair("api:test: ", "web:test: "),
        std::pair("[linux] ", "[mac os] "), std::pair("[0] ", "[1] "),
        std::pair("api-7d9f main ", "web-55c1 main "));
    const std::string& one = clean_logs()[*rc::gen::inRange(0, 3)];
    const std::string& other = clean_logs()[*rc::gen::inRange(0, 4)];
    const std::string log =
        interleaved(prefixed(one, first), prefixed(other, second), *rc::gen::arbitrary<unsigned>());
    std::vector<std::string> expected = failures_in(one);
    std::ranges::copy(failures_in(other), std::back_inserter(expected));
    RC_LOG() << first << before(one, "\n") << before(other, "\n");
    RC_ASSERT(std::ranges::is_permutation(failures_in(log), expected));
  }));
}

TEST(FoundPrefixes, APassInOneSourceExcusesNoFailureInAnother) {
  const LogReport report = triaged(R"(
Attaching to db-1, new-1, old-1
old-1  | [ RUN      ] Kiln.Heats
new-1  | [ RUN      ] Kiln.Heats
db-1   | ready to accept connections
old-1  | kiln.cc:4: Failure
new-1  | [       OK ] Kiln.Heats (0 ms)
old-1  | too cold
new-1  | [  PASSED  ] 1 test.
old-1  | [  FAILED  ] Kiln.Heats (0 ms)
)");
  EXPECT_THAT(failures_of(report), ElementsAre("Kiln.Heats | too cold | kiln.cc:4"));
  EXPECT_EQ(cause_of(report).scope, "old-1");
  EXPECT_FALSE(cause_of(report).flaky);
  EXPECT_EQ(report.outcome, Outcome::failed);
}

TEST(FoundPrefixes, AreNotWhatProgramsStartTheirOwnLinesWith) {
  for (const std::string_view start :
       {"E   ", "[INFO] ", "[ERROR] ", "npm ERR! ", "ok {0} ", "kiln.c:{0}: ", "kiln.c:{0}:1: ",
        "tests/test_kiln.py::test_{0} ", "[ RUN      ] ", "    at ", "[{0:3}%] ", "[{0}/9] ",
        "make[1]: ", "WARNING: ", "FAILED ", "== 2025-03-01 10:00:00,000 "}) {
    for (const std::string_view lines : {"one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\n",
                                         "one\nkiln.c:7:3: error: cold\nthree\nfour\n"}) {
      const std::string log = "begin\n" + prefixed(lines, start);
      EXPECT_EQ(as_parsed(log), log);
      if (!start.starts_with(' ')) {
        EXPECT_EQ(as_parsed(after(log, "\n")), after(log, "\n"));
      }
    }
  }
}

TEST(FoundPrefixes, AreNotTheNumberOfABuildKitStage) {
  const std::string log =
      "#2 ERROR: process \"./test.sh\" did not complete successfully\n------\n" +
      prefixed(clean_logs()[1], "0.{0:03} ") + "------\n";
  EXPECT_THAT(as_parsed(log), testing::StartsWith("#2 ERROR: "));
}

TEST(FoundPrefixes, AreLeftOnARunThatATestQuotes) {
  const std::vector<std::pair<std::string_view, std::string_view>> outer_runs{
      {"=== test session starts ===\nt.py F\n=== FAILURES ===\n___ test_a ___\nE   OSError: no\n"
       "--- Captured stdout call ---\n",
       "=== 1 failed in 0.1s ===\n"},
      {"[ RUN      ] A.B\na.cc:1: Failure\nno\n\n", "[  FAILED  ] A.B (0 ms)\n"},
      {"--- FAIL: TestA (0.00s)\n    a_test.go:1: no\n", "FAIL\tkiln\t0.1s\n"}};
  for (const auto& [start, end] : outer_runs) {
    for (const std::string_view prefix : {"child | ", "[inner] ", "        "}) {
      const std::string log = concat({start, prefixed(clean_logs()[1], prefix), end});
      EXPECT_EQ(as_parsed(log), log) << prefix << start;
    }
  }
}

TEST(DockerRecords, ReadAsTheLinesThatTheyHold) {
  const std::string& log = clean_logs().front();
  std::string records;
  for (const std::string_view line : split(log, "\n")) {
    records += concat({R"({"log":"\u001b[1m)", replace_all(line, "\"", "\\\""),
                       R"(\r\n","stream":"stdout","time":"2025-03-01T10:00:00Z"})", "\n"});
  }
  EXPECT_TRUE(triaged_in_chunks(records, 100) == triaged_in_chunks(log, 100));
  const std::string_view others = "{\"log\":\"a\",\"level\":3}\n{\"log\":1,\"stream\":}\n";
  EXPECT_EQ(as_parsed(others), others);
}

TEST(DockerRecords, HaveAKeyMasked) {
  const auto record = [](std::string_view line) {
    return concat({R"({"log":")", line, R"(\n","stream":"stdout"})", "\n"});
  };
  const std::string begin = concat({"-----BEGIN ", "RSA PRIVATE KEY-----"});
  EXPECT_EQ(as_parsed(record(begin) + record("QUJDREVGR0hJSktM")), begin + "\n***\n");
}

}  // namespace
}  // namespace faultline

// Jest. A test is named `file::Suite › title`.

#include <set>

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/rerun.h"
#include "parsers/errors/stack_error.h"

namespace faultline {
namespace {

class Jest final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern heading(
        R"(^ ?(PASS|FAIL) +(?:[^/]+? +)??((?:\S+/.*?|\S+)\.(?:[cm]?[jt]sx?|coffee|vue|svelte))(?: \(.*\))?$)");
    std::string_view text = line.text;
    const auto file =
        starts_with_any(trim_left(text), {"PASS ", "FAIL "}) ? heading.find(text) : std::nullopt;
    if (file) {
      close_block();
      if (file_.empty()) {
        run_start_ = sink().mark();
        sink().begin_span({});
      }
      file_ = (*file)[2];
      file_failed_ = (*file)[1] == "FAIL";
      suites_.clear();
      lists_tests_ = true;
    } else if (text == "Summary of all failing tests") {
      close_block();
      in_summary_ = true;
    } else if (text.starts_with("Test Suites:") && text.ends_with(" total")) {
      close_block();
      // With --bail it is "1 failed, 1 of 3 total".
      const std::uint64_t ran = count_before(text, " of ") + count_before(text, " skipped");
      is_cut_short_ =
          is_cut_short_ || (contains(text, " of ") && ran < count_before(text, " total"));
      has_failed_file_ = contains(text, " failed");
    } else if (text.starts_with("Tests:") && text.ends_with(" total")) {
      end_run(text);
    } else if (consume(text, "  ● ") && !file_.empty()) {
      open_block(text);
    } else if ((!text.empty() && indent_of(text) < 2) || text.starts_with("  console.")) {
      close_block();
      lists_tests_ = false;
    } else if (block_) {
      error_.read(text, line.number);
    } else if (lists_tests_ && !text.empty()) {
      read_listing(text);
    }
    if (block_) return Next::capture;
    return file_.empty() ? Next::await_trigger : Next::read_on;
  }

  void finish() override {
    close_block();
    if (blocks_ > 0) sink().end_span({.cut_short = true});
  }

 private:
  std::string id_of(std::string_view title) const { return concat({file_, "::", title}); }

  /// --verbose lists every test below its suites, each level indented by two.
  void read_listing(std::string_view text) {
    static const Pattern time(R"(^ \((\d+) ?ms\)$)");
    constexpr std::size_t max_depth = 32;
    suites_.resize(std::min({suites_.size(), indent_of(text) / 2 - 1, max_depth}));
    text = trim_left(text);
    const bool passed = consume(text, "✓ ") || consume(text, "√ ");
    if (!passed && !consume(text, "○ skipped ")) return void(suites_.emplace_back(text));
    Duration duration;
    if (const auto found = time.find(text.substr(std::min(text.rfind(" ("), text.size())))) {
      text.remove_suffix((*found)[0].size());
      duration = parse_milliseconds((*found)[1]);
    }
    std::string title;
    for (const std::string& suite : suites_) title += suite + " › ";
    const std::string id = id_of(title.append(text));
    if (passed) {
      sink().pass_test(id, duration);
    } else {
      sink().skip_test(id, duration);
    }
  }

  void open_block(std::string_view title) {
    close_block();
    lists_tests_ = false;
    if (!file_failed_ || title == "Console") return;
    const bool is_whole_file = title == "Test suite failed to run";
    is_cut_short_ = is_cut_short_ || is_whole_file;
    block_ = Failure{.test = is_whole_file ? file_ : id_of(title),
                     .rerun = rerun_command("npx jest", file_)};
    block_start_ = sink().mark();
    error_ = {};
  }

  void close_block() {
    if (!block_) return;
    sink().claim(block_start_);
    // A long run repeats its failures at the end, which may be all that a log's tail has.
    if (in_summary_ && reported_.contains(block_->test)) return block_.reset();
    if (!in_summary_ && reported_.size() < max_reported) reported_.insert(block_->test);
    ++blocks_;
    block_->message = error_.message();
    block_->line = error_.line();
    if (contains(block_->message.headline(), "Exceeded timeout of")) block_->kind = Kind::timeout;
    sink().recognise();
    sink().fail_test(*std::exchange(block_, std::nullopt));
  }

  void end_run(std::string_view text) {
    close_block();
    sink().recognise();
    const Totals totals{.passed = count_before(text, " passed"),
                        .failed = count_before(text, " failed"),
                        .skipped = count_before(text, " skipped") + count_before(text, " todo")};
    const bool has_failed = std::exchange(has_failed_file_, false) || totals.failed > 0;
    if (!file_.empty() && !has_failed) sink().mark_survived(run_start_);
    sink().end_span({.outcome = has_failed ? Outcome::failed : Outcome::unknown,
                     .totals = totals,
                     .shown = std::exchange(blocks_, 0),
                     .cut_short = std::exchange(is_cut_short_, false)});
    file_.clear();
    reported_.clear();
    in_summary_ = false;
  }

  static constexpr std::size_t max_reported = 100'000;

  std::string file_;
  std::set<std::string> reported_;
  bool in_summary_ = false;
  bool file_failed_ = false;
  bool lists_tests_ = false;
  bool has_failed_file_ = false;
  bool is_cut_short_ = false;
  std::vector<std::string> suites_;
  std::optional<Failure> block_;
  StackError error_;
  Mark block_start_;
  Mark run_start_;
  std::uint64_t blocks_ = 0;
};

}  // namespace

Format jest_format() {
  return {"jest",
          Layer::runner,
          {"PASS ", "FAIL ", "Tests: ", "Test Suites: ", "all failing tests"},
          make_parser<Jest>};
}

}  // namespace faultline

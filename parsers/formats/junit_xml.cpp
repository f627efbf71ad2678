// JUnit XML, streamed through expat. Its counts are those of the <testcase> elements, since the
// attributes of nested suites overlap; but a suite whose attributes count more failures than it
// shows has failed. No entity is declared or fetched.

#include <expat.h>

#include <map>

#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/child_output.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/report_text.h"
#include "parsers/errors/rerun.h"
#include "parsers/formats/program_output.h"
#include "parsers/input/xml_repair.h"

namespace faultline {
namespace {

std::string_view attribute(const XML_Char** attributes, std::string_view name) {
  for (; *attributes != nullptr; attributes += 2) {
    if (attributes[0] == name) return attributes[1];
  }
  return {};
}

class JunitXml final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    std::string_view text = line.raw;
    if (!expat_) {
      text = trim_left(line.text);
      if (text.starts_with("<?xml")) text = after(text, "?>");
      if (!text.starts_with("<testsuite")) return Next::await_trigger;
      // A document of its own must be read as it is; one shown in a log has that log's prefixes.
      has_prefixes_ = trim(line.raw) != trim(line.text);
      is_whole_log_ = !has_prefixes_ && line.number <= longest_prologue;
      begin_document();
    } else if (has_prefixes_) {
      text = line.text;
    }
    line_ = line.number;
    repair_.mend(text, buffer_);
    // Between cases, a log's own lines mean that the document was cut. They are left to end it.
    const bool is_own_line =
        is_whole_log_ || is_in_case_ || collected_ != nullptr || trim_left(text).starts_with('<');
    if (!is_own_line && contains_any(buffer_, {"&amp;", "&lt;"})) buffer_ = concat({text, "\n"});
    const auto status =
        XML_Parse(expat_.get(), buffer_.data(), static_cast<int>(buffer_.size()), 0);
    if (status != XML_STATUS_OK || is_closed_) finish();
    return is_whole_log_ && expat_ ? Next::capture_all : Next::capture;
  }

  void finish() override {
    if (!expat_) return;
    expat_.reset();
    const bool has_content = std::ranges::any_of(
        suites_, [](const Suite& suite) { return suite.totals != Totals{} || suite.claimed > 0; });
    if (has_content) sink().recognise();
    while (!suites_.empty()) end_suite(has_content && suites_.size() == 1);
  }

 private:
  static constexpr std::size_t max_body_bytes = std::size_t{256} * 1024;
  static constexpr std::size_t max_remembered = 200'000;
  static constexpr LineNumber longest_prologue = 10;

  /// A <testsuite> or <testsuites> that is open.
  struct Suite {
    /// How many failures and errors the suite's attributes count.
    std::uint64_t claimed = 0;
    /// How many elements for failures and errors the suite holds, at any depth.
    std::uint64_t shown = 0;
    Totals totals;
    /// For each test that has failed, by name, file and line: what its cases have added to
    /// `totals`.
    std::map<std::string, Totals> failed;
    /// Whether a module of tests could not be loaded, or a program stopped before its last test.
    bool lacks_tests = false;
    LineNumber line = 0;
    std::size_t depth = 0;
    std::string output;
  };

  /// What the children of a <testcase> say.
  enum class Result : std::uint8_t { passed, skipped, flaky, failed, error };

  void begin_document() {
    expat_.reset(XML_ParserCreate("UTF-8"));
    XML_SetUserData(expat_.get(), this);
    XML_SetElementHandler(
        expat_.get(),
        [](void* self, const XML_Char* name, const XML_Char** attributes) {
          static_cast<JunitXml*>(self)->open(name, attributes);
        },
        [](void* self, const XML_Char* name) { static_cast<JunitXml*>(self)->close(name); });
    XML_SetCharacterDataHandler(expat_.get(), [](void* self, const XML_Char* text, int size) {
      static_cast<JunitXml*>(self)->read_text({text, static_cast<std::size_t>(size)});
    });
    repair_ = {};
    depth_ = 0;
    is_closed_ = is_in_case_ = false;
  }

  void open(std::string_view element, const XML_Char** attributes) {
    if (++depth_ > sink().options().max_xml_depth) {
      return void(XML_StopParser(expat_.get(), XML_FALSE));
    }
    if (is_any_of(element, {"testsuite", "testsuites"}) || suites_.empty()) {
      begin_suite(element, attributes);
    } else if (element == "testcase") {
      begin_case(attributes);
    } else if (element == "skipped") {
      read_skip(attribute(attributes, "message"));
    } else if (is_any_of(element, {"failure", "error", "flakyFailure", "flakyError"})) {
      read_failure(element, attribute(attributes, "message"));
    } else if (is_any_of(element, {"system-out", "system-err"})) {
      collected_ = result_ >= Result::failed ? &output_ : nullptr;
      if (!is_in_case_) collected_ = &suites_.back().output;
    }
  }

  void begin_suite(std::string_view element, const XML_Char** attributes) {
    const auto count = [&](std::string_view name) {
      return to_number(trim(attribute(attributes, name))).value_or(0);
    };
    collected_ = nullptr;  // it may point into `suites_`
    suites_.push_back(
        {.claimed = count("failures") + count("errors"), .line = line_, .depth = depth_});
    sink().begin_span(
        {.name = std::string(element == "testsuite" ? attribute(attributes, "name") : "")});
  }

  void begin_case(const XML_Char** attributes) {
    const std::string_view name = attribute(attributes, "name");
    const std::string_view owner = attribute(attributes, "classname");
    const bool stands_alone = owner.empty() || owner == name;
    test_ = {.test = stands_alone ? std::string(name) : concat({owner, ".", name}),
             .line = line_,
             .duration = parse_seconds(attribute(attributes, "time"))};
    identity_ = concat(
        {test_.test, "\n", attribute(attributes, "file"), "\n", attribute(attributes, "line")});
    status_ = attribute(attributes, "status");
    // Only CTest writes this status, and repeats the name as the class.
    if (status_ == "fail" && owner == name) test_.rerun = ctest_command(name);
    result_ = is_any_of(status_, {"notrun", "disabled"}) ? Result::skipped : Result::passed;
    is_in_case_ = true;
    summary_.clear();
    body_.clear();
    output_.clear();
  }

  /// CTest writes a test that it could not start as skipped, although it fails the run.
  void read_skip(std::string_view message) {
    result_ = std::max(result_, Result::skipped);
    if (status_ != "notrun" ||
        !starts_with_any(message,
                         {"Unable to find executable", "Required Files Missing",
                          "Fixture dependency failed", "Missing Configuration",
                          "Failed to change working directory", "Insufficient resources"})) {
      return;
    }
    result_ = Result::failed;
    summary_ = message;
  }

  void read_failure(std::string_view element, std::string_view message) {
    ++suites_.back().shown;
    const bool is_flaky = element.starts_with("flaky");
    if (!is_in_case_) {
      test_ = {};
      result_ = Result::passed;
    } else if (result_ >= Result::failed || (result_ == Result::flaky && is_flaky)) {
      // A subtest, or the teardown, failed too.
      if (!is_flaky) add_further_failure(message);
      return;
    }
    result_ = element == "error" ? Result::error : Result::failed;
    if (is_flaky) result_ = Result::flaky;
    if (message == "collection failure") suites_.back().lacks_tests = true;
    test_.line = line_;
    summary_ = clip(message, max_body_bytes);
    body_.clear();
    collected_ = &body_;
  }

  void add_further_failure(std::string_view message) {
    constexpr std::size_t max_further_failures = 1000;
    if (further_.size() >= max_further_failures) return;
    further_.push_back({.test = test_.test, .line = line_});
    further_.back().message.append(message.empty() ? "Another failure" : before(message, "\n"));
  }

  void read_text(std::string_view text) {
    if (collected_ != nullptr && collected_->size() < max_body_bytes) *collected_ += text;
  }

  void close(std::string_view element) {
    if (!suites_.empty() && suites_.back().depth == depth_) {
      sink().recognise();
      end_suite(/*is_cut=*/false);
    } else if (element == "testcase" && !suites_.empty()) {
      end_case();
    } else if (!is_in_case_ && is_any_of(element, {"failure", "error"})) {
      ++suites_.back().totals.errors;
      add_suite_error(message_from_report("", summary_, body_), test_.line);
    }
    is_closed_ = --depth_ == 0;
    collected_ = nullptr;
  }

  void end_case() {
    Suite& suite = suites_.back();
    is_in_case_ = false;
    if (result_ == Result::passed && is_any_of(status_, {"fail", "failed"})) {
      result_ = Result::failed;
    }
    if (result_ == Result::skipped) {
      ++suite.totals.skipped;
      return sink().skip_test(test_.test, test_.duration);
    }
    if (result_ == Result::passed) return pass_case(suite);

    test_.flaky = result_ == Result::flaky;
    auto count = result_ == Result::error ? &Totals::errors : &Totals::failed;
    if (test_.flaky) count = &Totals::passed;
    ++(suite.totals.*count);
    if (!test_.flaky && suite.failed.size() < max_remembered) ++(suite.failed[identity_].*count);
    test_.message = message_from_report(test_.test, summary_, body_.empty() ? output_ : body_);
    ChildOutput child;
    for (const std::string_view line : split(after(output_, "- Captured Err -"), "\n")) {
      if (!line.starts_with("---")) child.read(line, test_.line);
    }
    child.explain(test_);
    if (body_.empty() && !test_.flaky) {
      const ProgramOutput program = read_program_output(output_, sink().options().rules);
      for (const std::string& error : program.errors) add_further_failure(error);
      if (program.leading_message) test_.message = *program.leading_message;
      suite.lacks_tests = suite.lacks_tests || program.is_partial;
    }
    sink().fail_test(std::exchange(test_, {}));
    for (Failure& further : std::exchange(further_, {})) sink().fail_test(std::move(further));
  }

  /// Plugins that retry a test write a case for each attempt, in the one suite.
  void pass_case(Suite& suite) {
    ++suite.totals.passed;
    sink().pass_test(test_.test, test_.duration);
    const auto attempts = suite.failed.extract(identity_);
    if (!attempts) return;
    suite.totals.failed -= attempts.mapped().failed;
    suite.totals.errors -= attempts.mapped().errors;
    sink().pass_retry(test_.test);
  }

  void add_suite_error(Message message, LineNumber line) {
    if (message.text.empty()) return;
    // In a span of its own, so that the suite's failed tests are not taken to explain it.
    sink().begin_span({});
    sink().add({.message = std::move(message),
                .line = line,
                .strength = Strength::fatal,
                .rule = "junit-xml"});
    sink().end_span({Outcome::failed});
  }

  void end_suite(bool is_cut) {
    Suite suite = std::move(suites_.back());
    suites_.pop_back();
    const std::uint64_t bad = suite.totals.failed + suite.totals.errors;
    // Some runners count in their attributes the subtests that they write as one element.
    if (suite.claimed > 0 && suite.shown == 0 && bad == 0 && expat_) {
      suite.shown = suite.totals.errors = suite.claimed;
      add_suite_error(message_from_report("", "", suite.output), suite.line);
    }
    Ending ending{.cut_short = is_cut || suite.lacks_tests, .may_hide_failures = is_cut};
    if (suite.totals.failed + suite.totals.errors > 0 && expat_) ending.outcome = Outcome::failed;
    if (suites_.empty()) {
      if (suite.totals != Totals{} || expat_) ending.totals = suite.totals;
      ending.shown = suite.totals.failed + suite.totals.errors;
    } else {
      suites_.back().shown += suite.shown;
      add_to(suites_.back().totals, suite.totals);
    }
    sink().end_span(ending);
  }

  struct Free {
    void operator()(XML_Parser parser) const { XML_ParserFree(parser); }
  };

  std::unique_ptr<XML_ParserStruct, Free> expat_;
  XmlRepair repair_;
  std::string buffer_;
  bool has_prefixes_ = false;
  bool is_closed_ = false;
  std::size_t depth_ = 0;
  LineNumber line_ = 0;
  bool is_whole_log_ = false;
  std::vector<Suite> suites_;  // outermost first

  bool is_in_case_ = false;
  Failure test_;
  std::vector<Failure> further_;
  std::string identity_;
  std::string status_;
  Result result_ = Result::passed;
  std::string summary_;
  std::string body_;
  std::string output_;
  std::string* collected_ = nullptr;
};

}  // namespace

Format junit_xml_format() {
  return {"junit-xml", Layer::driver, {"<testsuite"}, make_parser<JunitXml>};
}

}  // namespace faultline

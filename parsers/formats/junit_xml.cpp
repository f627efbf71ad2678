// JUnit XML, streamed through expat. Its counts are those of the <testcase> elements, since the
// attributes of nested suites overlap. No entity is declared or fetched.

#include <expat.h>

#include "model/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/report_text.h"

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
      if (!text.starts_with("<testsuite")) return Next::sleep;
      // A document of its own must be read as it is; one shown in a log has that log's envelopes.
      has_envelopes_ = trim(line.raw) != trim(line.text);
      begin_document();
    } else if (has_envelopes_) {
      text = line.text;
    }
    line_ = line.number;
    buffer_.assign(text).push_back('\n');
    std::ranges::replace_if(
        buffer_, [](char c) { return c >= 0 && c < ' ' && c != '\n' && c != '\t'; }, ' ');
    const auto status =
        XML_Parse(expat_.get(), buffer_.data(), static_cast<int>(buffer_.size()), 0);
    if (status != XML_STATUS_OK || is_closed_) finish();
    return Next::hold;
  }

  void finish() override {
    if (!expat_) return;
    expat_.reset();
    if (totals_ == Totals{} && !is_closed_) return;
    sink().log().recognise("junit-xml");
    sink().log().tally().add(totals_, totals_.failed + totals_.errors);
    if (!is_closed_) sink().log().tally().ends_early = true;
  }

 private:
  static constexpr std::size_t max_body_bytes = std::size_t{256} * 1024;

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
    totals_ = {};
    depth_ = 0;
    is_closed_ = false;
  }

  void open(std::string_view element, const XML_Char** attributes) {
    if (++depth_ > sink().log().options().max_xml_depth) {
      return void(XML_StopParser(expat_.get(), XML_FALSE));
    }
    if (element == "testcase") {
      const std::string_view name = attribute(attributes, "name");
      const std::string_view owner = attribute(attributes, "classname");
      const bool stands_alone = owner.empty() || owner == name;
      test_ = {.test = stands_alone ? std::string(name) : concat({owner, ".", name}),
               .duration = parse_seconds(attribute(attributes, "time"))};
      const bool did_not_run = is_any_of(attribute(attributes, "status"), {"notrun", "disabled"});
      result_ = did_not_run ? Result::skipped : Result::passed;
      summary_.clear();
      body_.clear();
      output_.clear();
    } else if (element == "skipped") {
      result_ = std::max(result_, Result::skipped);
    } else if (is_any_of(element, {"failure", "error", "flakyFailure", "flakyError"})) {
      if (result_ >= Result::failed || (result_ == Result::flaky && element.starts_with("flaky"))) {
        return;
      }
      result_ = element == "error" ? Result::error : Result::failed;
      if (element.starts_with("flaky")) result_ = Result::flaky;
      test_.line = line_;
      summary_ = clip(attribute(attributes, "message"), max_body_bytes);
      body_.clear();
      collected_ = &body_;
    } else if (is_any_of(element, {"system-out", "system-err"})) {
      collected_ = result_ >= Result::failed ? &output_ : nullptr;
    }
  }

  void read_text(std::string_view text) {
    if (collected_ != nullptr && collected_->size() < max_body_bytes) *collected_ += text;
  }

  void close(std::string_view element) {
    is_closed_ = --depth_ == 0;
    collected_ = nullptr;
    if (element != "testcase") return;
    if (result_ <= Result::skipped) {
      ++(result_ == Result::passed ? totals_.passed : totals_.skipped);
      const auto status = result_ == Result::passed ? TestStatus::passed : TestStatus::skipped;
      return sink().log().add_result(test_.test, status, test_.duration);
    }
    test_.flaky = result_ == Result::flaky;
    std::uint64_t& bad = result_ == Result::error ? totals_.errors : totals_.failed;
    ++(test_.flaky ? totals_.passed : bad);
    test_.message = message_from_report(test_.test, summary_, body_.empty() ? output_ : body_);
    sink().fail_test(std::exchange(test_, {}));
  }

  struct Free {
    void operator()(XML_Parser parser) const { XML_ParserFree(parser); }
  };

  std::unique_ptr<XML_ParserStruct, Free> expat_;
  std::string buffer_;
  bool has_envelopes_ = false;
  bool is_closed_ = false;
  std::size_t depth_ = 0;
  LineNumber line_ = 0;
  Totals totals_;

  Failure test_;
  Result result_ = Result::passed;
  std::string summary_;
  std::string body_;
  std::string output_;
  std::string* collected_ = nullptr;
};

}  // namespace

Format junit_xml_format() {
  return {"junit-xml", Layer::carrier, {"<testsuite"}, make_parser<JunitXml>};
}

}  // namespace faultline

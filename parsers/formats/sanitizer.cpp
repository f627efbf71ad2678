// Reports of ASan, LSan, MSan, TSan, UBSan and compute-sanitizer. A report is identified by what
// went wrong and by the top frames in the project's own code.

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"

namespace faultline {
namespace {

bool is_runtime_frame(std::string_view function, std::string_view place) {
  return starts_with_any(function, {"__", "operator new", "operator delete", "std::", "void std::",
                                    "testing::", "void testing::", "_start", "<null>"}) ||
         contains_any(place, {"libsanitizer", "sanitizer_common", "compiler-rt", "libasan",
                              "libtsan", "libc.so", "/include/c++/", "/usr/include/", "sysdeps/"});
}

class Sanitizer final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    if (clue_ && read_report(line.text)) return Next::capture;
    finish();
    if (lines_to_skip_ > 0) {
      // The other stacks of the report, up to its summary.
      const bool belongs = !starts_with_any(line.text, {"[ ", "[=", "[-"});
      lines_to_skip_ = belongs && !contains(line.text, "SUMMARY: ") ? lines_to_skip_ - 1 : 0;
      return belongs ? Next::capture : Next::await_trigger;
    }
    return begin(line) ? Next::capture : Next::await_trigger;
  }

  void finish() override {
    if (clue_) sink().add(*std::exchange(clue_, std::nullopt));
  }

 private:
  static constexpr int max_preamble_lines = 8;
  static constexpr int max_report_lines = 300;
  static constexpr int frames_in_signature = 2;

  bool begin(const Line& line) {
    static const Pattern of_llvm(
        R"((?:ERROR|WARNING): (\w+Sanitizer: .+?)(?: on (?:unknown )?address| on 0x| \(pid=|: |$))");
    static const Pattern of_ubsan(R"(([^\s:]+:\d+)(?::\d+)?: (runtime error: .*))");
    static const Pattern of_cuda(
        R"(^=========\s((?:Invalid|Uninitialized|Leaked|Program hit|Barrier error|Error:) .*))");
    std::string_view gist;
    std::string_view location;
    has_summary_ = false;
    if (const auto found = of_llvm.find(line.text)) {
      gist = (*found)[1];
      has_summary_ = true;
    } else if (const auto undefined = of_ubsan.find(line.text)) {
      location = (*undefined)[1];
      gist = (*undefined)[2];
    } else if (const auto device = of_cuda.find(line.text)) {
      gist = (*device)[1];
    } else {
      return false;
    }
    sink().recognise();
    clue_ = make_clue(line.text, line.number, Strength::fatal, Kind::crash, "sanitizer");
    clue_->overrules_pass = true;
    clue_->message.gist = gist;
    clue_->message.location = location;
    if (!location.empty()) {
      clue_->message.gist += concat({" in ", file_name_of(before(location, ":"))});
    }
    frames_ = own_frames_ = preamble_lines_ = 0;
    return true;
  }

  /// Reads the next line of a report. Returns false at the end of its first stack.
  bool read_report(std::string_view text) {
    static const Pattern host_frame(
        R"(^ *#\d+ (?:0x[0-9a-f]+ +(?:in )?)?(.*?) ?(\S*/\S*|\S+:\d+\S*|<null>)(?: \(.*\))?$)");
    static const Pattern device_frame(
        R"(^=========\s+at (?:0x\w+ in )?(.+?)(?:[+:]0x\w+)?(?: in (\S+))?$)");
    auto frame = host_frame.find(text);
    if (!frame) frame = device_frame.find(text);
    if (frame) {
      ++frames_;
      take_frame((*frame)[1], (*frame)[2], text);
      return true;
    }
    if (has_summary_ && frames_ == 0 && ++preamble_lines_ < max_preamble_lines) {
      if (!text.empty()) clue_->message.append(text);
      return true;
    }
    if (has_summary_) lines_to_skip_ = max_report_lines;
    return false;
  }

  void take_frame(std::string_view function, std::string_view place, std::string_view text) {
    if (own_frames_ >= frames_in_signature || is_runtime_frame(function, place)) return;
    Message& message = clue_->message;
    // The test that happened to reach a bug is no part of the bug's identity.
    if (own_frames_++ > 0 && contains(function, "::TestBody")) return;
    message.append(text);
    const std::string_view name = function.empty() ? file_name_of(place) : function;
    message.gist += concat({" in ", clip(name.substr(0, name.find('(', 1)), 200)});
    if (message.location.empty() && !place.starts_with('(') && contains(place, ":")) {
      message.location = concat({before(place, ":"), ":", before(after(place, ":"), ":")});
    }
  }

  std::optional<Clue> clue_;
  bool has_summary_ = false;
  int preamble_lines_ = 0;
  int frames_ = 0;
  int own_frames_ = 0;
  int lines_to_skip_ = 0;
};

}  // namespace

Format sanitizer_format() {
  return {"sanitizer",
          Layer::detail,
          {"Sanitizer: ", ": runtime error: ", "== Invalid ", "== Uninitialized ", "== Leaked ",
           "== Program hit ", "== Barrier error ", "== Error: "},
          make_parser<Sanitizer>};
}

}  // namespace faultline

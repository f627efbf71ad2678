#include "faultline/log_parser.h"

#include "model/text.h"
#include "parsers/core/conclusion.h"
#include "parsers/core/lane.h"
#include "parsers/input/line_reader.h"
#include "parsers/input/peeler.h"
#include "parsers/input/secrets.h"

namespace faultline {
namespace {

using Hits = std::span<const Prefilter::Hit>;

/// Calls `visit` with each line of a block, less its LF, and the hits inside it.
template <typename Visit>
void for_each_line(std::string_view block, Hits hits, Visit visit) {
  for (std::size_t start = 0; start < block.size();) {
    const std::size_t end = block.find('\n', start);
    std::size_t count = 0;
    while (count < hits.size() && hits[count].end <= end) ++count;
    visit(block.substr(start, end - start), hits.first(count));
    hits = hits.subspan(count);
    start = end + 1;
  }
}

}  // namespace

/// bytes -> blocks of lines -> secrets masked -> envelopes peeled -> lanes
class LogParser::Pipeline {
 public:
  explicit Pipeline(ParseOptions options) : options_(std::move(options)) {}

  void feed(std::string_view bytes) { reader_.feed(bytes); }

  LogReport finish() {
    reader_.finish();
    Lane& main = lanes_.main();
    main.close();
    if (findings_.step()->state == Step::State::open) main.keep_last_output();
    LogReport report = conclude(findings_, main.clue_list(), options_);
    report.lines = peeler_.count();
    return report;
  }

 private:
  void read_block(std::string_view block) {
    Hits hits = block_scanner_.scan(block);
    if (mask_secrets(block, hits)) {
      block = masked_;
      hits = block_scanner_.scan(block);
    }
    if (options_.on_text) options_.on_text(block);
    for_each_line(block, hits, [this](std::string_view raw, Hits own) { read_line(raw, own); });
  }

  /// If the block holds a secret, puts a copy without it in `masked_` and returns true.
  bool mask_secrets(std::string_view block, Hits hits) {
    const auto is_cue = [this](Prefilter::Hit hit) { return rules_.may_start_secret(hit); };
    if (!secrets_.inside_key() && std::ranges::none_of(hits, is_cue)) return false;
    masked_.clear();
    const char* copied_to = block.data();
    for_each_line(block, hits, [&](std::string_view raw, Hits own) {
      if (!secrets_.inside_key() && std::ranges::none_of(own, is_cue)) return;
      if (const std::optional<std::string> safe = secrets_.mask(raw)) {
        masked_.append(copied_to, std::to_address(raw.begin())).append(*safe);
        copied_to = std::to_address(raw.end());
      }
    });
    if (copied_to == block.data()) return false;
    masked_.append(copied_to, std::to_address(block.end()));
    return true;
  }

  void read_line(std::string_view raw, Hits hits) {
    const Line line = peeler_.peel(raw);
    // Colour may have split a literal.
    if (const std::string* rendered = peeler_.rendered()) hits = line_scanner_.scan(*rendered);
    if (options_.on_line) options_.on_line(line.text);
    rules_.read_cues(hits, cues_);
    lanes_[line.lane].read(line, cues_);
  }

  ParseOptions options_;
  const RuleBook& rules_ = options_.rules.book();
  LineReader reader_{[this](std::string_view block) { read_block(block); }};
  Prefilter::Scanner block_scanner_{rules_.prefilter()};
  Prefilter::Scanner line_scanner_{rules_.prefilter()};
  SecretMasker secrets_;
  Peeler peeler_;
  Findings findings_{options_};
  Lanes lanes_{findings_, rules_};
  std::string masked_;
  Cues cues_;
};

LogParser::LogParser(ParseOptions options)
    : pipeline_(std::make_unique<Pipeline>(std::move(options))) {}
LogParser::~LogParser() = default;

void LogParser::feed(std::string_view bytes) { pipeline_->feed(bytes); }
LogReport LogParser::finish() { return pipeline_->finish(); }

}  // namespace faultline

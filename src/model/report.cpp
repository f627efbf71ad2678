#include "faultline/report.h"

#include <fmt/core.h>

#include <array>

#include "base/byte_search.h"
#include "base/pattern.h"
#include "base/text.h"

namespace faultline {
namespace {

using namespace std::string_view_literals;

constexpr std::array outcome_names{"unknown"sv, "passed"sv, "failed"sv};
constexpr std::array status_names{"passed"sv, "failed"sv, "skipped"sv};
constexpr std::array confidence_names{"low"sv, "medium"sv, "high"sv};
constexpr std::array kind_names{"test"sv, "crash"sv,      "timeout"sv,        "build"sv,
                                "lint"sv, "dependency"sv, "infrastructure"sv, "other"sv};

template <typename Enum, typename Names>
std::optional<Enum> value_named(const Names& names, std::string_view name) {
  const auto found = std::ranges::find(names, to_lower(name));
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string_view name_of(Outcome outcome) { return outcome_names.at(std::size_t(outcome)); }
std::string_view name_of(TestStatus status) { return status_names.at(std::size_t(status)); }
std::string_view name_of(Kind kind) { return kind_names.at(std::size_t(kind)); }
std::string_view name_of(Confidence confidence) {
  return confidence_names.at(std::size_t(confidence));
}

std::optional<Outcome> outcome_named(std::string_view name) {
  return value_named<Outcome>(outcome_names, name);
}

std::optional<Confidence> confidence_named(std::string_view name) {
  return value_named<Confidence>(confidence_names, name);
}

std::optional<Kind> kind_named(std::string_view name) {
  return value_named<Kind>(kind_names, name);
}

void Message::append(std::string_view line) {
  if (text.size() + 1 >= max_bytes) return;
  if (1 + count_byte(text, '\n') >= max_lines) return;
  extend(text, "\n", clip(line, max_bytes - text.size() - 1));
}

void Message::insert_below_headline(std::string_view line) {
  const std::string rest(after(text, "\n"));
  text.resize(headline().size());
  append(line);
  for (const std::string_view later : split(rest, "\n")) append(later);
}

void Message::add_frame(std::string_view file, std::string_view function) {
  constexpr std::size_t max_frame_bytes = 120;
  const std::string frame(clip(concat({file_name_of(file), " ", function}), max_frame_bytes));
  const std::vector<std::string_view> known = split(frames, "\n");
  if (known.size() < max_frames && std::ranges::find(known, frame) == known.end()) {
    extend(frames, "\n", frame);
  }
}

std::string_view Message::headline() const { return before(text, "\n"); }

std::string_view Message::gist_or_headline() const { return gist.empty() ? headline() : gist; }

std::string Message::title() const {
  constexpr std::size_t max_title_bytes = 300;
  constexpr std::size_t max_title_lines = 5;
  // A headline such as "Expected equality of these values:" only announces the next lines.
  const bool announces = headline().ends_with(':') || !contains(headline(), " ");
  if (cut) return concat({clip(headline(), max_title_bytes), "..."});
  if (!announces) return std::string(clip(headline(), max_title_bytes));

  std::string title;
  const auto lines = split(text, "\n");
  for (std::size_t i = 0; i < std::min(lines.size(), max_title_lines); ++i) {
    if (!trim(lines[i]).empty()) extend(title, " ", trim(lines[i]));
  }
  return std::string(clip(title, max_title_bytes));
}

std::string EarlyStop::describe() const {
  if (not_run == 0) return "tests may not have run";
  return fmt::format("{} of {} did not run", with_commas(not_run), counted(planned, "test"));
}

std::string format_id(std::uint64_t id) { return fmt::format("{:016x}", id); }

std::optional<std::uint64_t> parse_id(std::string_view text) {
  std::uint64_t id = 0;
  const char* const end = std::to_address(text.end());
  if (text.size() != 16 || std::from_chars(std::to_address(text.begin()), end, id, 16).ptr != end) {
    return std::nullopt;
  }
  return id;
}

bool states_exit_status(std::string_view line) {
  static const Pattern exit_status(
      R"((?i)(exit(ed)?|return(ed)?)( with)?( non-zero)?( exit| error)?[ _]?(code|status)\b)");
  return exit_status.matches(line);
}

}  // namespace faultline

#include "report/log_excerpts.h"

#include "base/text.h"

namespace faultline {

void LogExcerpts::want(const Place& place) {
  if (place.line == 0) return;
  std::vector<LogLine> lines =
      source_(place.log, place.line - std::min(place.line - 1, radius_), place.line + radius_);
  std::erase_if(lines, [](const LogLine& line) { return trim(line.text).empty(); });
  const auto centre = std::ranges::lower_bound(lines, place.line, {}, &LogLine::number);
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const auto distance = static_cast<Brief::Rank>(std::abs(line - centre));
    const bool is_message = line >= centre && line->number < place.line + place.message_lines;
    const Brief::Rank rank = place.rank + (is_message ? distance / 2 : distance * place.step);
    Wanted& wanted =
        wanted_.try_emplace({place.log, line->number}, Wanted{std::move(line->text), rank})
            .first->second;
    wanted.rank = std::min(wanted.rank, rank);
    if (place.is_marked && line->number == place.line) wanted.is_marked = true;
  }
}

bool LogExcerpts::shows(std::size_t log, LineNumber first, std::size_t count,
                        std::string_view text) const {
  return std::any_of(wanted_.lower_bound({log, first}), wanted_.lower_bound({log, first + count}),
                     [&](const auto& entry) { return contains(entry.second.text, text); });
}

std::size_t LogExcerpts::add_to(Brief& brief, std::size_t log, Brief::Rank min_rank) const {
  std::size_t count = 0;
  const auto end = wanted_.lower_bound({log + 1, 0});
  for (auto entry = wanted_.lower_bound({log, 0}); entry != end; ++entry, ++count) {
    const auto& [text, rank, is_marked] = entry->second;
    brief.add(std::max(rank, min_rank), "log line").quote({entry->first.second, text}, is_marked);
  }
  return count;
}

}  // namespace faultline

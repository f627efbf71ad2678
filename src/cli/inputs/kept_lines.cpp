#include "cli/inputs/kept_lines.h"

#include "base/text.h"

namespace faultline::cli {

void KeptLines::scan(std::size_t log, LineNumber first,
                     const std::function<bool(LineNumber, std::string_view)>& visit) const {
  const std::vector<Spool::Frame>& frames = logs_.at(log).frames;
  auto frame = std::ranges::upper_bound(frames, first, {}, &Spool::Frame::first_line);
  if (frame != frames.begin()) --frame;
  for (std::string lines; frame != frames.end(); ++frame) {
    unpack_frame(file_.read_at(frame->offset, frame->size), lines);
    LineNumber number = frame->first_line;
    for (std::string_view rest = lines; !rest.empty(); ++number) {
      const std::string_view line = consume_until(rest, "\n");
      if (number >= first && !visit(number, line)) return;
    }
  }
}

std::vector<LogLine> KeptLines::read(std::size_t log, LineNumber first, LineNumber last) const {
  std::vector<LogLine> lines;
  scan(log, first, [&](LineNumber number, std::string_view text) {
    if (number <= last) lines.push_back({number, std::string(text)});
    return number < last;
  });
  return lines;
}

}  // namespace faultline::cli

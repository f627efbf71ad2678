#include "parsers/input/line_reader.h"

#include <simdjson.h>

#include "base/text.h"
#include "faultline/error.h"

namespace faultline {
namespace {

constexpr std::size_t half_line = LineReader::max_line_bytes / 2;

/// A log may have this much binary data near its top, as when a test prints a file.
constexpr std::size_t max_blob_bytes = std::size_t{16} * 1024;
constexpr std::string_view utf32_mark("\0\0\xFE\xFF", 4);

bool is_foreign(char c) {
  return static_cast<unsigned char>(c) < ' ' && !contains("\t\n\r\x1b\b\f\a\v", {&c, 1});
}

/// Logs hold the odd control character; a tenth of the bytes in compressed data are one.
bool looks_binary(std::string_view head) {
  const auto count = static_cast<std::size_t>(std::ranges::count_if(head, is_foreign));
  return count > 1 && count * 32 > head.size();
}

/// Whether lines of text follow the binary data in `head`, or outweigh it. `is_whole` says that no
/// more input follows.
bool is_text_around_blob(std::string_view head, bool is_whole) {
  constexpr std::size_t shortest_ending = 24;
  constexpr std::size_t longest_mean_line = 1024;
  if (head.starts_with("%PDF-")) return false;
  for (std::string_view rest = head; !rest.empty(); consume_while(rest, is_foreign)) {
    const std::string_view text = consume_while(rest, [](char c) { return !is_foreign(c); });
    const auto lines = static_cast<std::size_t>(std::ranges::count(text, '\n'));
    if (lines * longest_mean_line < text.size()) continue;
    const bool ends_log = is_whole && rest.empty() && text.size() >= shortest_ending;
    const bool is_most = text.begin() == head.begin() && 2 * text.size() >= head.size();
    if (text.size() >= LineReader::head_bytes || is_most || (ends_log && text.ends_with('\n'))) {
      return true;
    }
  }
  return false;
}

/// Where a line break does XML no harm: after a tag, else at a space.
std::size_t fold_point(std::string_view line) {
  for (const char mark : {'>', ' '}) {
    if (const auto at = line.rfind(mark); at != npos) return at + 1;
  }
  return line.size();
}

}  // namespace

std::string_view LineReader::without_leading_nuls(std::string_view bytes) {
  if (bytes.starts_with(utf32_mark)) return bytes;
  return bytes.substr(std::min(bytes.find_first_not_of('\0'), bytes.size()));
}

void LineReader::feed(std::string_view bytes) {
  while (!started_) {
    bytes = gather_head(bytes);
    if (head_.size() < wanted_head_bytes_) return;
    start(/*is_whole=*/false);
  }
  // A line that lies within one slice cannot be too long, so only held lines need measuring.
  while (!bytes.empty()) {
    const std::string_view slice = bytes.substr(0, wide_ ? half_line / 2 : max_line_bytes);
    bytes.remove_prefix(slice.size());
    read(wide_ ? wide_->decode(slice) : slice);
  }
}

void LineReader::finish() {
  if (!started_) start(/*is_whole=*/true);
  if (!has_content_ && std::ranges::count(held_, '\r') > 1) {
    throw Error(
        Error::Code::invalid,
        "its lines end in CR alone, which in a log means a redraw; convert them with: tr '\\r' '\\n'");
  }
  if (!held_.empty()) release_held_line();
  if (!has_content_) throw Error(Error::Code::invalid, empty_log);
}

/// Moves bytes to `head_`, and returns the rest.
std::string_view LineReader::gather_head(std::string_view bytes) {
  if (head_.empty()) {
    leading_nuls_ += consume_while(bytes, [](char c) { return c == '\0'; }).size();
    if (leading_nuls_ == 2 && bytes.starts_with('\xFE')) head_ = utf32_mark.substr(0, 2);
  }
  const std::string_view wanted = bytes.substr(0, wanted_head_bytes_ - head_.size());
  head_ += wanted;
  return bytes.substr(wanted.size());
}

/// Decides from `head_` what the input is and reads that much, or else asks for a longer head.
void LineReader::start(bool is_whole) {
  std::string_view text = head_;
  if (const char* encoding = Decoder::wide_encoding(text)) {
    text = wide_.emplace(encoding).decode(text);
  }
  consume(text, "\xEF\xBB\xBF");
  if (looks_binary(text.substr(0, head_bytes)) && !is_text_around_blob(text, is_whole)) {
    if (!is_whole && wanted_head_bytes_ == head_bytes) {
      wanted_head_bytes_ = max_blob_bytes + 2 * head_bytes;
      return;
    }
    throw Error(Error::Code::not_text,
                "this is binary data, not a log (UTF-16 text needs its byte order mark)");
  }
  started_ = true;
  const auto first = std::min(text.find_first_not_of(" \t\r\n"), text.size());
  is_xml_ = starts_with_any(text.substr(first), {"<?xml", "<testsuite"});
  read(text);
}

void LineReader::read(std::string_view text) {
  if (const auto end = text.find('\n'); end != npos && !held_.empty()) {
    hold(text.substr(0, end));
    release_held_line();
    text.remove_prefix(end + 1);
  }
  const std::size_t whole = text.find('\n') == npos ? 0 : text.rfind('\n') + 1;
  if (whole > 0) emit(text.substr(0, whole));
  hold(text.substr(whole));
}

void LineReader::hold(std::string_view part) {
  held_ += part;
  while (is_xml_ && held_.size() > max_line_bytes) {
    const std::size_t size = fold_point(clip(held_, max_line_bytes));
    emit(held_.substr(0, size) + '\n');
    held_.erase(0, std::max<std::size_t>(size, 1));
  }
  if (held_.size() > max_line_bytes) {
    dropped_ += held_.size() - max_line_bytes;
    held_.erase(half_line, held_.size() - max_line_bytes);
  }
}

void LineReader::release_held_line() {
  if (dropped_ > 0) {
    held_.insert(half_line, concat({" [", std::to_string(dropped_), " bytes cut] "}));
  }
  held_ += '\n';
  emit(held_);
  held_.clear();
  dropped_ = 0;
}

void LineReader::emit(std::string_view block) {
  has_content_ = has_content_ || block.find_first_not_of(" \t\r\n") != npos;
  if (!simdjson::validate_utf8(block)) {
    if (!repair_) repair_.emplace("UTF-8");
    block = repair_->decode(block);
  }
  consumer_(block);
}

}  // namespace faultline

// Text for a reader with little room, such as a language model.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"
#include "faultline/rules.h"

namespace faultline {

/// A text that fits a given size, says what it left out, and marks what it quotes.
///
/// It is made of passages, each of which is kept or dropped whole. Those of the lowest ranks are
/// kept, and they appear in the order in which they were added.
///
/// Every quoted line starts with "|". There is no closing mark for a log to imitate, and whatever
/// else could end a line is escaped, so quoted text cannot pass for faultline's own words.
class Brief {
 public:
  using Rank = std::size_t;

  static constexpr std::size_t min_size = 1024;
  static constexpr std::size_t default_size = std::size_t{8} * 1024;
  static constexpr std::size_t max_size = std::size_t{256} * 1024;

  /// Throws Error unless `size`, in bytes, is within the limits above.
  static void require_valid_size(std::uint64_t size);

  /// `size` must be valid. The secrets that `rules` know are masked in all that is quoted.
  Brief(std::size_t size, Rules rules);

  std::size_t size() const { return size_; }
  /// Lets quoted lines be long enough that `count` of them fill half of the size.
  void widen_lines_for(std::size_t count);

  /// Starts a passage. If it is dropped, it is counted as one `noun`, which must be a literal.
  Brief& add(Rank rank, std::string_view noun = "other detail");
  /// Adds a line of faultline's own words. It may hold numbers and ids, but never text from a log,
  /// a user or a caller.
  Brief& say(std::string_view sentence);
  /// Adds `text` as data, after `label`. Long lines are cut. Empty text adds nothing.
  Brief& quote(std::string_view label, std::string_view text);
  /// Adds a numbered line of a log as data. A marked line has ">" after its number.
  Brief& quote(const LogLine& line, bool is_marked = false);
  /// Adds a passage with a command. A cut command could do something else, so one that is too long
  /// for the size is left out.
  void add_command(Rank rank, std::string_view label, std::string_view command);

  /// Counts things as left out that were never added.
  void omit(std::uint64_t count, std::string_view noun);

  /// The text. If anything was left out, it ends with `advice` on how to get more.
  std::string render(std::string_view advice) const;

 private:
  using Counts = std::map<std::string_view, std::uint64_t>;

  struct Passage {
    Rank rank = 0;
    std::string_view noun;
    std::string text;
  };

  void quote_lines(std::string_view lead, std::string_view text, std::size_t max_line_bytes);
  std::string footer(const Counts& left_out, std::string_view advice) const;

  std::size_t size_;
  std::size_t max_line_bytes_;
  Rules rules_;
  std::vector<Passage> passages_;
  Counts omitted_;
};

}  // namespace faultline

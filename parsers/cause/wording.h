// What the words of a line suggest, for lines that no rule knows.
#pragma once

#include <string_view>

namespace faultline {

/// Whether a line is worded as a failed check of a number, a format or a generated file, which
/// often has none of the words of an error.
bool sounds_like_failed_check(std::string_view line);
/// Whether a line finds fault with something, as "unknown option" does.
bool sounds_like_complaint(std::string_view line);
/// Whether a line tells the reader what to do next.
bool sounds_like_advice(std::string_view line);
/// Whether a line is a wrapper's report that the command which it ran has failed.
bool sounds_like_failed_command(std::string_view line);
/// Whether a command that `set -x` printed is one with which a script reports or tidies up after an
/// error, as opposed to going on with its work.
bool sounds_like_error_handling(std::string_view traced_command);

/// Whether a line could end any failed job, as "Error: One or more errors occurred" could.
bool has_only_stock_words(std::string_view line);
/// Whether the text has fewer than four words.
bool has_few_words(std::string_view text);
bool says_error_in_capitals(std::string_view line);

}  // namespace faultline

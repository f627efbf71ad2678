#pragma once

#include <string_view>

namespace faultline {

/// Whether the byte can be part of a word in UTF-8 text. Every byte outside ASCII can.
bool is_word_byte(char c);

/// Whether the word turns up in error messages of every sort, and so tells no two bugs apart.
bool is_commonplace(std::string_view word);

/// The name of the exception that starts a line, with its package; empty if the line has none.
std::string_view exception_type_of(std::string_view line);

/// Whether the line is a test framework's report of a check that failed.
bool is_assertion(std::string_view line);

/// Whether the line is a runtime's standard wording for any null, missing or mistyped value, and so
/// says nothing of which bug it is.
bool is_stock_error(std::string_view line);

/// Whether the number is one of the HTTP error statuses that tests compare against.
bool is_http_error(std::string_view number);

}  // namespace faultline

#pragma once

#include <string_view>

namespace faultline {

/// Whether the word turns up in error messages of every sort, and so tells no two bugs apart.
bool is_commonplace(std::string_view word);

/// Whether the number is one of the HTTP error statuses that tests compare against.
bool is_http_error(std::string_view number);

}  // namespace faultline

// What a source file's path says about it.
#pragma once

#include <string_view>

namespace faultline {

/// Whether the file holds tests or their helpers, by the naming habits of the common languages.
bool is_test_file(std::string_view path);

}  // namespace faultline

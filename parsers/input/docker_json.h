#pragma once

#include <string>
#include <string_view>

namespace faultline {

/// Whether the line starts like a record of Docker's json-file log driver:
/// `{"log":"text\n","stream":"stdout","time":"…"}`.
inline bool may_be_docker_record(std::string_view line) {
  return line.starts_with("{\"") && line.ends_with('}');
}

/// If `line` is such a record, replaces `text` with the line that it holds and returns true.
bool read_docker_record(std::string_view line, std::string& text);

}  // namespace faultline

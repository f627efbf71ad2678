// multipart/form-data (RFC 7578), as `curl -F` and a browser's form send it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

namespace faultline::http {

struct FormPart {
  std::string name;
  /// Set if the part was sent as a file. It is empty for a form's file field with no file chosen.
  std::optional<std::string> file_name;
  /// Where the part's content lies in the body.
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// The parts of `body`, which is never held whole. Returns nullopt unless `content_type` names a
/// boundary that the body starts with. Throws Error if the form is cut short or has too many parts.
std::optional<std::vector<FormPart>> split_multipart(const File& body,
                                                     std::string_view content_type);

}  // namespace faultline::http

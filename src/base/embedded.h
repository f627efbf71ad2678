// Files that the build compiles into the binary; see faultline_embed in cmake/Modules.cmake.
#pragma once

#include <span>
#include <string_view>

namespace faultline {

struct EmbeddedFile {
  std::string_view name;
  std::string_view content;
};

/// parsers/rules/*.toml, in the order of their names.
std::span<const EmbeddedFile> catalogue_files();
/// schema/*.sql, in the order of their names.
std::span<const EmbeddedFile> migration_files();
/// The dashboard and schema/openapi.yaml, as they are served.
std::span<const EmbeddedFile> web_files();

}  // namespace faultline

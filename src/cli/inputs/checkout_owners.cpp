#include "cli/inputs/checkout_owners.h"

#include <fcntl.h>
#include <array>
#include <cstdio>

#include "base/escaping.h"
#include "base/file.h"
#include "base/text.h"
#include "faultline/error.h"
#include "owners/code_owners.h"

namespace faultline::cli {
namespace {

std::optional<std::filesystem::path> root_of_checkout(const std::filesystem::path& folder) {
  for (auto root = std::filesystem::weakly_canonical(std::filesystem::absolute(folder));;
       root = root.parent_path()) {
    std::error_code unreadable;
    if (std::filesystem::exists(root / ".git", unreadable)) return root;
    if (root == root.parent_path()) return std::nullopt;
  }
}

std::vector<std::string> tracked_files(const std::filesystem::path& root) {
  // A file system monitor is a program that the checkout's own settings name.
  const std::string command =
      concat({"git -c core.fsmonitor=false -C ", shell_quote(root.string()), " ls-files -z"});
  std::string output;
  FILE* const git = popen(command.c_str(), "r");  // NOLINT(cert-env33-c): the path is quoted
  if (git != nullptr) {
    std::array<char, BUFSIZ> buffer{};
    while (const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), git)) {
      output.append(buffer.data(), size);
    }
  }
  if (git == nullptr || pclose(git) != 0) {
    throw Error(Error::Code::invalid, "git cannot list the files in " + root.string());
  }
  std::vector<std::string> paths;
  std::ranges::transform(split(output, {"\0", 1}), std::back_inserter(paths), escape_controls);
  return paths;
}

}  // namespace

std::optional<OwnerFiles> read_checkout_owners(const std::filesystem::path& folder) {
  const std::optional<std::filesystem::path> root = root_of_checkout(folder);
  if (!root) return std::nullopt;
  for (const std::string_view location : code_owners_locations) {
    if (!std::filesystem::is_regular_file(*root / location)) continue;
    const File file = File::open(*root / location, O_RDONLY);
    const std::size_t size = std::min<std::uint64_t>(file.size(), CodeOwners::max_bytes);
    return OwnerFiles{clean_code_owners(file.read_at(0, size)), tracked_files(*root)};
  }
  return std::nullopt;
}

}  // namespace faultline::cli

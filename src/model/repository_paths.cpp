#include "model/repository_paths.h"

#include <algorithm>
#include <ranges>

#include "base/pattern.h"
#include "base/text.h"
#include "model/source_files.h"

namespace faultline {
namespace {

bool precedes_when_reversed(std::string_view left, std::string_view right) {
  return std::ranges::lexicographical_compare(std::views::reverse(left),
                                              std::views::reverse(right));
}

/// Whether a path goes through a folder in which projects keep copies of libraries.
bool is_vendored(std::string_view path) {
  return contains_any(concat({"/", path}),
                      {"/vendor/", "/third_party/", "/third-party/", "/thirdparty/", "/3rdparty/",
                       "/extern/", "/external/"});
}

}  // namespace

std::string_view path_in_location(std::string_view location) {
  const std::size_t colon = location.rfind(':');
  const bool has_line = colon != npos && to_number(location.substr(colon + 1));
  return has_line ? location.substr(0, colon) : location;
}

std::string normalised_path(std::string_view path) {
  const std::string with_slashes = replace_all(path, "\\", "/");
  path = with_slashes;
  consume(path, "file://");
  if (const std::size_t colon = path.find(":/"); colon <= 2) path.remove_prefix(colon + 1);
  std::vector<std::string_view> names;
  for (const std::string_view name : split(path, "/")) {
    if (name == ".." && !names.empty()) names.pop_back();
    if (!is_any_of(name, {"", ".", ".."})) names.push_back(name);
  }
  return concat({path.starts_with('/') ? "/" : "", joined(names, "/")});
}

bool is_third_party_path(std::string_view path) {
  return starts_with_any(path, {"node_modules/", "/usr/include/", "/usr/lib", "/usr/share/",
                                "/usr/local/", "/nix/store/", "/rustc/"}) ||
         contains_any(path,
                      {"/node_modules/", "/lib/python3", "/site-packages/", "/gems/",
                       "/.cargo/registry/", "/.cargo/git/", "/pkg/mod/", "/_deps/", "/.conan/",
                       "/.conan2/", "/vcpkg_installed/", "/pip-install-", "/hostedtoolcache/"});
}

std::optional<std::string_view> path_in_workspace(std::string_view path) {
  // Actions names two folders after the repository: /home/runner/work/shop/shop.
  static const Pattern actions(
      R"(^(?:/(?:home|Users)/runner/work|/a|/__w|/.*?/_work)/([^/]+)/([^/]+)/(.+))");
  static const Pattern others(
      R"(^(?:/github/workspace|(?:/.*?/_?work|/a|/__w)/\d+/s|/(?:home|Users)/travis/build/[^/]+/[^/]+)/(.+))");
  if (const auto found = actions.find(path); found && (*found)[1] == (*found)[2]) {
    return (*found)[3];
  }
  if (const auto found = others.find(path)) return (*found)[1];
  return std::nullopt;
}

RepositoryFiles::RepositoryFiles(std::vector<std::string> paths) : paths_(std::move(paths)) {
  std::ranges::sort(paths_, precedes_when_reversed);
  const auto repeats = std::ranges::unique(paths_);
  paths_.erase(repeats.begin(), repeats.end());
}

RepositoryFiles::Matches RepositoryFiles::find(std::string_view path) const {
  const std::string clean = normalised_path(path);
  for (const std::string_view folder : {"site-packages/", "dist-packages/"}) {
    if (contains(clean, folder)) return installed_as(after(clean, folder));
  }
  if (clean.empty() || is_third_party_path(clean)) return {};
  Matches matches = clean.starts_with('/') ? find_absolute(clean) : ending_with(clean);
  if (matches.empty() && !clean.starts_with('/')) matches = at_end_of(clean);
  // A submodule's files are not listed, and its "third_party/fmt/src/os.cc" is not "src/os.cc".
  if (is_vendored(path_in_workspace(clean).value_or(clean))) {
    std::erase_if(matches, [](std::string_view file) { return !is_vendored(file); });
  }
  return matches;
}

RepositoryFiles::Matches RepositoryFiles::find_absolute(std::string_view path) const {
  if (const auto rest = path_in_workspace(path)) {
    const auto file = std::ranges::lower_bound(paths_, *rest, precedes_when_reversed);
    // A job may check the repository out into a folder of the workspace.
    return file != paths_.end() && *file == *rest ? Matches{*file} : at_end_of(*rest);
  }
  if (Matches matches = at_end_of(path); !matches.empty()) return matches;
  // A file at the root has only its name to go by, so no other file may have that name.
  const Matches namesakes = ending_with(file_name_of(path));
  return namesakes.size() == 1 && !contains(namesakes.front(), "/") ? namesakes : Matches{};
}

RepositoryFiles::Matches RepositoryFiles::find_test(std::string_view name) const {
  const std::string_view head = before(before(before(name, "::"), " > "), " › ");
  if (contains(file_name_of(head), ".")) {
    if (Matches matches = find(head); !matches.empty()) return matches;
  }
  // A dotted name starts with its module or class. Which dot ends that is not known. One word
  // alone, such as GoogleTest's suite, must also look like the name of a test file.
  std::string stem = replace_all(head.substr(0, head.find_first_of("[(#$")), ".", "/");
  while (!stem.empty()) {
    const bool is_one_word = !contains(stem, "/");
    for (const std::string_view extension : {".py", ".java", ".kt", ".scala", ".groovy"}) {
      const std::string file = concat({stem, extension});
      if (is_one_word && (stem == head || !is_test_file(file))) continue;
      if (Matches matches = ending_with(file); !matches.empty()) return matches;
    }
    stem.resize(is_one_word ? 0 : stem.rfind('/'));
  }
  return {};
}

bool RepositoryFiles::has(std::string_view path) const {
  return std::ranges::binary_search(paths_, path, precedes_when_reversed);
}

RepositoryFiles::Matches RepositoryFiles::ending_with(std::string_view tail) const {
  Matches matches;
  auto file = std::ranges::lower_bound(paths_, tail, precedes_when_reversed);
  if (file != paths_.end() && *file == tail) matches.emplace_back(*file);
  const std::string ending = concat({"/", tail});
  file = std::ranges::lower_bound(paths_, ending, precedes_when_reversed);
  for (; file != paths_.end() && file->ends_with(ending); ++file) matches.emplace_back(*file);
  return matches;
}

RepositoryFiles::Matches RepositoryFiles::at_end_of(std::string_view path) const {
  for (path = after(path, "/"); contains(path, "/"); path = after(path, "/")) {
    const auto file = std::ranges::lower_bound(paths_, path, precedes_when_reversed);
    if (file != paths_.end() && *file == path) return {*file};
  }
  return {};
}

RepositoryFiles::Matches RepositoryFiles::installed_as(std::string_view module) const {
  if (!contains(module, "/")) return {};
  Matches matches = ending_with(module);
  // The project's own "shop/requests/utils.py" is not the library "requests".
  std::erase_if(matches, [&](std::string_view file) {
    return has(concat({file.substr(0, file.size() - module.size()), "__init__.py"})) &&
           file != module;
  });
  return matches;
}

}  // namespace faultline

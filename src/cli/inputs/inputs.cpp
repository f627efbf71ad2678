#include "cli/inputs/inputs.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/file.h"
#include "faultline/error.h"
#include "report/terminal.h"
#include "triage/log_source.h"

namespace faultline::cli {
namespace {

std::vector<std::string> files_below(const std::string& folder) {
  std::vector<std::string> files;
  JobLogs job_logs;
  for (std::filesystem::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      job_logs.add(files.emplace_back(entry->path()));
    }
  }
  std::erase_if(files, [&](const std::string& file) { return job_logs.is_repeated_by_one(file); });
  if (files.empty()) throw Error(Error::Code::not_found, "there is no file in " + folder);
  std::ranges::sort(files);
  return files;
}

}  // namespace

bool Input::open(const std::function<void(int)>& read) const {
  std::optional<File> file;
  if (downloaded || path != "-") {
    file = downloaded ? File::duplicate(downloaded->descriptor()) : File::open(path, O_RDONLY);
  }
  try {
    read(file ? file->descriptor() : STDIN_FILENO);
    return true;
  } catch (const Error& error) {
    const std::string message = (file ? path : "standard input") + ": " + error.what();
    const bool is_not_a_log =
        error.code() == Error::Code::not_text ||
        (file && std::filesystem::is_regular_file(path) && std::filesystem::is_empty(path));
    if (!is_optional || !is_not_a_log) throw Error(error.code(), message);
    print_error("skipped " + message);
    return false;
  }
}

std::vector<Input> find_inputs(const std::vector<std::string>& arguments) {
  std::vector<Input> inputs;
  for (const std::string& argument : arguments) {
    if (!std::filesystem::is_directory(argument)) {
      inputs.push_back({argument});
      continue;
    }
    for (std::string& file : files_below(argument)) {
      inputs.push_back({.path = std::move(file), .is_optional = true});
    }
  }
  return inputs;
}

}  // namespace faultline::cli

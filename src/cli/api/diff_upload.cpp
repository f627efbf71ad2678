#include "cli/api/diff_upload.h"

#include <fmt/core.h>
#include <filesystem>

#include "base/file.h"
#include "cli/api/answers.h"
#include "cli/inputs/git_diffs.h"
#include "faultline/error.h"
#include "report/diff_json.h"

namespace faultline::cli {

Flags checkout_flag(std::string& checkout) {
  return settings(
      {{"--checkout", "FOLDER",
        "A git checkout, from which to store what the suspect commits changed", &checkout}});
}

void upload_diffs(Endpoint& endpoint, const std::string& project, const std::string& checkout,
                  const CommitRange& range) {
  const File body = File::temporary(std::filesystem::temp_directory_path());
  body.write_at(0, diffs_to_json(read_git_diffs(checkout, range)));
  const Parameters parameters{
      {"project", project}, {"head", range.head}, {"pr", range.is_pull_request ? "true" : ""}};
  endpoint.call(
      {.method = "POST", .target = api_target("/diffs", parameters), .body = body.descriptor()});
}

void upload_missing_diffs(Endpoint& endpoint, const std::string& project,
                          const std::string& checkout, std::uint64_t run) try {
  const std::string target =
      api_target(fmt::format("/runs/{}/missing-diffs", run), {{"project", project}});
  for (const CommitRange& range :
       api::decode<api::MissingDiffs>(endpoint.call({"GET", target}).body).ranges) {
    upload_diffs(endpoint, project, checkout, range);
  }
} catch (const Error& error) {
  print_error(concat({"what the commits changed was not stored: ", error.what()}));
}

}  // namespace faultline::cli

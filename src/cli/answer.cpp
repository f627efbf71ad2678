#include "cli/answer.h"

#include <filesystem>

#include "cli/endpoint.h"
#include "cli/terminal.h"
#include "faultline/error.h"

namespace faultline::cli {

void require_database(const Options& options) {
  if (options.server.empty() && !std::filesystem::exists(database_of(options))) {
    throw Error(Error::Code::not_found, "there is no database at " + database_of(options));
  }
}

std::string ask(const Options& options, const std::string& method, const std::string& path,
                http::Parameters parameters, int body) {
  if (body < 0) require_database(options);
  Progress progress;
  parameters.emplace_back("project", options.project);
  const auto endpoint = Endpoint::open(
      options, method == "GET" ? Store::Access::read : Store::Access::write, progress);
  return endpoint->call({method, http::make_target("/api/v1" + path, parameters), "", body}).body;
}

void show(const Options& options, const std::string& answer, std::string (*describe)(Json)) {
  simdjson::dom::parser parser;
  print(options.json ? answer : describe(parser.parse(answer)));
}

}  // namespace faultline::cli

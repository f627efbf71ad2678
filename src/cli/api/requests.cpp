#include "cli/api/requests.h"

#include <filesystem>

#include "cli/api/endpoint.h"
#include "faultline/error.h"
#include "report/terminal.h"
#include "store/runs/readings.h"

namespace faultline::cli {
namespace {

std::string call(const Options& options, Store::Access access, const std::string& method,
                 const std::string& path, http::Parameters parameters, int body) {
  Progress progress;
  parameters.emplace_back("project", options.project);
  const auto endpoint = Endpoint::open(options, access, progress);
  return endpoint->call({method, http::make_target("/api/v1" + path, parameters), "", body}).body;
}

bool can_update_runs(const std::string& database) {
  if (count_outdated_runs(*Store(database, Store::Access::read).read()) == 0) return false;
  try {
    return Store(database, Store::Access::write).can_write();
  } catch (const Error&) {
    return false;  // the answer will say which runs it could not read again
  }
}

}  // namespace

void require_database(const Options& options) {
  if (options.server.empty() && !std::filesystem::exists(database_of(options))) {
    throw Error(Error::Code::not_found, "there is no database at " + database_of(options));
  }
}

std::string ask(const Options& options, const std::string& method, const std::string& path,
                http::Parameters parameters, int body) {
  if (body < 0) require_database(options);
  const Store::Access access = method == "GET" ? Store::Access::read : Store::Access::write;
  return call(options, access, method, path, std::move(parameters), body);
}

std::string ask_for_verdicts(const Options& options, const std::string& path,
                             http::Parameters parameters) {
  require_database(options);
  const bool updates = options.server.empty() && can_update_runs(database_of(options));
  return call(options, updates ? Store::Access::write : Store::Access::read, "GET", path,
              std::move(parameters), -1);
}

void show(const Options& options, const std::string& answer, std::string (*describe)(Json)) {
  simdjson::dom::parser parser;
  print(options.json ? answer : describe(parser.parse(answer)));
}

}  // namespace faultline::cli

#include "cli/api/requests.h"

#include <filesystem>

#include "cli/api/endpoint.h"
#include "faultline/error.h"
#include "model/id_prefix.h"
#include "store/runs/readings.h"

namespace faultline::cli {
namespace {

std::string call_once(const ApiOptions& options, Store::Access access, const std::string& method,
                      std::string_view path, Parameters parameters, int body = -1) {
  Progress progress;
  parameters.emplace_back("project", options.project);
  const auto endpoint = Endpoint::open(options, access, progress);
  return endpoint->call({.method = method, .target = api_target(path, parameters), .body = body})
      .body;
}

/// Whether the database has runs from an older parser, and this process may write to it.
bool can_update_runs(const std::string& database) {
  if (count_outdated_runs(*Store(database, Store::Access::read).read()) == 0) return false;
  try {
    return Store(database, Store::Access::write).can_write();
  } catch (const Error&) {
    return false;  // the answer will say which runs it could not read again
  }
}

}  // namespace

std::string cluster_path(const std::string& id) {
  if (!is_id_prefix(id)) {
    throw Error(
        Error::Code::invalid,
        "a cluster's id is 16 hexadecimal digits, or at least the first 4, not '" + id + "'");
  }
  return "/clusters/" + id;
}

void require_database(const DatabaseOptions& options) {
  if (!std::filesystem::exists(options.database_file())) {
    throw Error(Error::Code::not_found, "there is no database at " + options.database_file());
  }
}

void require_server_or_database(const ApiOptions& options) {
  if (options.server.empty()) require_database(options);
}

std::string call_api(const ApiOptions& options, const std::string& method, std::string_view path,
                     Parameters parameters) {
  require_server_or_database(options);
  const Store::Access access = method == "GET" ? Store::Access::read : Store::Access::write;
  return call_once(options, access, method, path, std::move(parameters));
}

std::string post_creating_database(const ApiOptions& options, std::string_view path,
                                   Parameters parameters, int body) {
  return call_once(options, Store::Access::write, "POST", path, std::move(parameters), body);
}

std::string get_with_verdicts(const ApiOptions& options, std::string_view path,
                              Parameters parameters) {
  require_server_or_database(options);
  const bool updates = options.server.empty() && can_update_runs(options.database_file());
  return call_once(options, updates ? Store::Access::write : Store::Access::read, "GET", path,
                   std::move(parameters));
}

}  // namespace faultline::cli

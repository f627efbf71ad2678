#include <array>

#include "base/json.h"
#include "faultline/error.h"
#include "http/server/json_values.h"
#include "http/server/route.h"
#include "service/owners/owner_finder.h"

namespace faultline::http {
namespace {

/// Reads a body that is CODEOWNERS itself, or a JSON object with it and the list of files.
OwnerFiles owner_files_in(std::string body) {
  if (!trim_space(body).starts_with('{')) return {.code_owners = std::move(body)};
  const auto refusal = [] {
    return Error(Error::Code::invalid,
                 R"(a JSON body must be {"codeowners": TEXT, "files": [PATH, ...]})");
  };
  simdjson::dom::parser parser;
  Json json;
  if (parser.parse(body).get(json) != simdjson::SUCCESS || !json["codeowners"].is_string()) {
    throw refusal();
  }
  if (json["files"].error() == simdjson::SUCCESS && !json["files"].is_array()) throw refusal();
  OwnerFiles files{.code_owners = std::string(text_at(json, "/codeowners"))};
  const std::vector<Json> paths = items_at(json, "/files");
  files.paths.reserve(paths.size());
  for (const Json path : paths) {
    if (!path.is_string()) throw refusal();
    files.paths.emplace_back(text_at(path, ""));
  }
  return files;
}

Error no_code_owners_in(const std::string& project) {
  return {Error::Code::not_found, concat({"the project ", project, " has no CODEOWNERS"})};
}

Response get_owners(const Call& call) {
  constexpr std::size_t max_lines_listed = 100;
  const Store::Snapshot snapshot = call.read();
  const std::optional<StoredOwners> stored = find_code_owners(*snapshot, call.project());
  if (!stored) throw no_code_owners_in(call.project());
  const auto map = call.service.owners().map_of(*snapshot, call.project());
  const std::span skipped(map->code_owners().skipped_lines());
  const auto line_json = [](const CodeOwners::SkippedLine& each) {
    return object{{"line", each.line}, {"reason", each.reason}};
  };
  return ok(document({{"project", call.project()},
                      {"made", stamp_json(stored->origin.made)},
                      {"fetched", stored->origin.is_fetched},
                      {"rule_count", map->code_owners().rules().size()},
                      {"file_count", map->file_count()},
                      {"owners", list_of(stored->owners)},
                      {"skipped_count", skipped.size()},
                      {"skipped", list_of(skipped.first(std::min(skipped.size(), max_lines_listed)),
                                          line_json)}}));
}

Response post_owners(const Call& call) {
  call.service.owners().set(call.project(), owner_files_in(call.document()), {call.stamp()});
  return get_owners(call);
}

Response delete_owners(const Call& call) {
  Response removed = get_owners(call);
  call.service.owners().remove(call.project());
  return removed;
}

Response get_owner_lookup(const Call& call) {
  const std::string path = call.query.text("path");
  const std::string test = call.query.text("test");
  if (path.empty() == test.empty()) throw Error(Error::Code::invalid, "give 'path' or 'test'");
  const Store::Snapshot snapshot = call.read();
  if (!find_code_owners(*snapshot, call.project())) throw no_code_owners_in(call.project());
  OwnerFinder finder(*snapshot, call.service.owners());
  const Ownership ownership =
      path.empty() ? finder.of_test(call.project(), test) : finder.of_path(call.project(), path);
  return ok(document({{"ownership", ownership_json(ownership)}}));
}

}  // namespace

std::span<const Route> owner_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/api/v1/owners", Permission::read, by_project, "project", get_owners},
      {"POST", "/api/v1/owners", Permission::admin, by_project, "project by", post_owners,
       Route::Body::document},
      {"DELETE", "/api/v1/owners", Permission::admin, by_project, "project", delete_owners},
      {"GET", "/api/v1/owners/lookup", Permission::read, by_project, "project path test",
       get_owner_lookup},
  });
  return routes;
}

}  // namespace faultline::http

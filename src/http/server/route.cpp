#include "http/server/route.h"

#include "faultline/error.h"
#include "model/id_prefix.h"
#include "parsers/input/archive.h"
#include "service/ingest/field_secrets.h"
#include "store/clusters/clusters.h"
#include "store/runs/commits.h"

namespace faultline::http {

RowId Call::row_id(std::string_view noun) const {
  const auto number = to_number<RowId>(id);
  if (!number) throw Error(Error::Code::not_found, concat({"there is no ", noun, " ", id}));
  return *number;
}

std::uint64_t Call::cluster_id() const {
  if (!is_id_prefix(id)) throw Error(Error::Code::not_found, concat({"there is no cluster ", id}));
  return resolve_cluster_id(*read(), query.text("project"), id);
}

std::uint64_t Call::cluster_in(std::string_view name) const {
  const std::string value = query.text(name);
  if (value.empty()) return 0;
  if (!is_id_prefix(value)) {
    throw Error(Error::Code::invalid,
                concat({"'", name, "' must be a cluster's id, not '", value, "'"}));
  }
  const Store::Snapshot snapshot = read();
  const std::uint64_t cluster = resolve_cluster_id(*snapshot, query.text("project"), value);
  if (!caller.grant.project.empty()) load_cluster_in(*snapshot, caller.grant.project, cluster);
  return cluster;
}

RunFilter Call::run_filter() const {
  RunFilter filter = with_secrets_masked(query.run_filter(), service.rules());
  if (!filter.commit.empty()) {
    filter.commit = resolve_commit(*read(), filter.project, filter.commit);
  }
  return filter;
}

std::string Call::project() const {
  RunFields fields;
  fields.set("project", query.text("project"));
  return fields.project;
}

Stamp Call::stamp() const {
  std::string author = query.text("by");
  if (author.empty()) author = caller.name.empty() ? "anonymous" : caller.name;
  return {author, now()};
}

File Call::body() const {
  if (request.body < 0) throw Error(Error::Code::invalid, "the body is empty");
  return File::duplicate(request.body);
}

std::string Call::document() const {
  const File sent = body();
  Archive file(sent.descriptor());
  file.next_entry();
  std::string text;
  for (std::string_view bytes; !(bytes = file.read()).empty(); text += bytes) {
    if (text.size() > Route::max_document_bytes) {
      throw Error(Error::Code::too_large, Route::document_too_large);
    }
  }
  return text;
}

std::span<const Route> all_routes() {
  static const std::vector<Route> routes = [] {
    std::vector<Route> all;
    for (const auto some :
         {run_routes(), log_routes(), suspect_routes(), cluster_routes(), decision_routes(),
          recluster_routes(), test_routes(), check_routes(), quarantine_routes(), owner_routes(),
          token_routes(), delivery_routes(), worker_routes(), maintenance_routes(),
          toolchain_routes(), trend_routes(), file_routes()}) {
      all.insert(all.end(), some.begin(), some.end());
    }
    return all;
  }();
  return routes;
}

}  // namespace faultline::http

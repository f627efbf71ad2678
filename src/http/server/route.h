#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "http/server/message.h"
#include "http/server/metrics.h"
#include "http/server/query.h"
#include "service/service.h"

namespace faultline::http {

/// What all requests to one server share.
struct ServerContext {
  Service& service;
  /// Whether callers may read without a token.
  bool is_public = false;
  /// The secret that GitHub signs webhooks with. When it is empty, webhooks are refused.
  std::string github_webhook_secret;
  Metrics metrics;
};

/// One request as a route's handler sees it, with helpers that decode its common parts.
struct Call {
  ServerContext& context;
  Service& service;
  const Request& request;
  const Query& query;
  /// The part of the path that stood for `{}`; empty if the route's path has no `{}`.
  std::string_view id;
  /// The caller's token. For a caller without one, its name is empty.
  const AccessToken& caller;
  Deadline deadline;

  /// A read-only view of the database, whose queries stop at the deadline.
  Store::Snapshot read() const { return service.read(deadline); }

  /// `id` as a number. Throws Error, saying that there is no such `noun`, if it is not one.
  RowId row_id(std::string_view noun) const;
  /// The cluster whose id is, or starts with, `id`. Throws Error if there is none.
  std::uint64_t cluster_id() const;
  /// The cluster whose id is, or starts with, the parameter `name`; 0 if that is absent.
  std::uint64_t cluster_in(std::string_view name) const;
  /// The query's filter, with an abbreviated commit spelt as it is stored.
  RunFilter run_filter() const;

  /// The `project` parameter, or the default project if that is absent.
  std::string project() const;
  /// Who acts, and the time now. The author is the `by` parameter, or else the token's name.
  Stamp stamp() const;
  /// The body as it was sent. Throws Error if it is empty.
  File body() const;
  /// The body, decompressed. Throws Error if it is empty, or longer than a document may be.
  std::string document() const;
};

/// The scope that a route requires of the caller's token.
enum class Permission : std::uint8_t { none, any_token, read, ingest, read_or_ingest, admin };

/// How a route keeps a token for one project away from the others. The `project` parameter of such
/// a token's request is always set to its own project; this says what else has to be checked.
struct Isolation {
  enum class Check : std::uint8_t {
    no_id_in_path,
    /// The route concerns every project, so a token for one project is refused.
    refuse,
    /// The thing whose id is in the path must be of the token's project.
    run_in_path,
    cluster_in_path,
    decision_in_path,
    quarantine_in_path,
  };

  Check check = Check::no_id_in_path;
  /// The parameters that hold ids of runs, separated by spaces. Each such run must be of the
  /// token's project.
  std::string_view run_parameters;
};

/// For a route that reads and changes no project's data.
constexpr Isolation no_project;
/// For a route that looks everything up within the `project` parameter.
constexpr Isolation by_project;
constexpr Isolation all_projects{Isolation::Check::refuse};
constexpr Isolation by_run_in_path{Isolation::Check::run_in_path};
constexpr Isolation by_cluster_in_path{Isolation::Check::cluster_in_path};
constexpr Isolation by_decision_in_path{Isolation::Check::decision_in_path};
constexpr Isolation by_quarantine_in_path{Isolation::Check::quarantine_in_path};
/// For a route whose `parameters` name runs by id.
constexpr Isolation by_runs_in(std::string_view parameters) {
  return {.run_parameters = parameters};
}

/// One row of the API. Its handler decodes the request, calls the service, and encodes the result.
struct Route {
  /// What the request's body is, which sets its size limit and the threads that handle it.
  enum class Body : std::uint8_t { ignored, document, log };
  static constexpr std::uint64_t max_document_bytes = 64'000'000;
  static constexpr const char* document_too_large = "a document may be at most 64 MB";

  std::string_view method;
  /// It may hold one `{}`, which stands for an id.
  std::string_view path;
  Permission permission;
  Isolation isolation;
  /// The query parameters that the route accepts, separated by spaces.
  std::string_view parameters;
  Response (*handler)(const Call&);
  Body body = Body::ignored;
  /// If set, runs before the body is received, and throws Error if the request will be refused
  /// whatever its body is. It must not block.
  void (*check_header)(const ServerContext&, const Request&, const Query&, const Grant&) = nullptr;
  /// Set by `long_running`.
  bool is_long_running = false;
};

/// Marks a route that may re-cluster a project, remove runs, or wait for either. Such routes share
/// threads of their own and have no deadline, so they delay no other request.
constexpr Route long_running(Route route) {
  route.is_long_running = true;
  return route;
}

/// The `parameters` of the dashboard's files, since other sites add their own to links.
constexpr std::string_view any_parameters = "*";
/// The `parameters` of the lists that a RunFilter narrows.
constexpr std::string_view list_filters =
    "project job commit branch pr platform outcome label url since until limit cursor";

inline Response ok(std::string json) { return {.body = std::move(json)}; }

std::span<const Route> all_routes();

// Each table is defined in the file of its name in http/routes.
std::span<const Route> run_routes();
std::span<const Route> log_routes();
std::span<const Route> cluster_routes();
std::span<const Route> suspect_routes();
std::span<const Route> decision_routes();
std::span<const Route> recluster_routes();
std::span<const Route> test_routes();
std::span<const Route> trend_routes();
std::span<const Route> check_routes();
std::span<const Route> quarantine_routes();
std::span<const Route> owner_routes();
std::span<const Route> token_routes();
std::span<const Route> toolchain_routes();
std::span<const Route> delivery_routes();
std::span<const Route> worker_routes();
std::span<const Route> maintenance_routes();
std::span<const Route> file_routes();

}  // namespace faultline::http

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

/// What all requests share.
struct Site {
  Service& service;
  /// Reading needs no token.
  bool is_public = false;
  /// Without one, there is no route for them.
  std::string github_webhook_secret;
  Metrics metrics;
};

struct Call {
  Site& site;
  Service& service;
  const Request& request;
  const Query& query;
  /// What stood for `{}` in the route's path.
  std::string_view id;
  /// Its name is empty if the caller has none.
  const AccessToken& caller;
  Deadline deadline;

  /// A view whose queries stop at the deadline.
  Store::Snapshot read() const { return service.store().read(deadline); }

  /// Each throws Error if the request has none. `of_what` is such as "run".
  RowId row_id(std::string_view of_what) const;
  std::uint64_t cluster_id() const;

  /// The cluster whose id is, or starts with, the parameter `name`; 0 if that is absent.
  std::uint64_t cluster_in(std::string_view name) const;
  /// The query's filter, with an abbreviated commit spelt as it is stored.
  RunFilter run_filter() const;

  /// From `project`, or the default one.
  std::string project() const;
  /// From `by`, or the token's name.
  Stamp stamp() const;
  /// As it was sent. Throws Error if it is empty.
  File body() const;
  /// Unpacked. Throws Error if it is empty, or longer than a document may be.
  std::string document() const;
};

/// What a route asks of its caller. Those that end in `all` are not for a token of one project.
enum class Need : std::uint8_t {
  nothing,
  any_token,
  read,
  ingest,
  read_or_ingest,
  admin,
  read_all,
  admin_all
};

struct Route {
  enum class Body : std::uint8_t { ignored, document, log };
  static constexpr std::uint64_t max_document_bytes = 64'000'000;
  static constexpr const char* document_too_large = "a document may be at most 64 MB";

  std::string_view method;
  std::string_view path;
  Need need;
  /// Those that it takes, separated by spaces.
  std::string_view parameters;
  Response (*answer)(const Call&);
  Body body = Body::ignored;
  /// Throws Error if the request will be refused whatever its body is. It must not block.
  void (*screen)(const Site&, const Request&, const Query&, const Grant&) = nullptr;
};

/// For pages, whose links other sites add to.
constexpr std::string_view any_parameters = "*";
constexpr std::string_view list_filters =
    "project job commit branch pr platform outcome label url since until limit cursor";

inline Response ok(std::string json) { return {.body = std::move(json)}; }

std::span<const Route> all_routes();

// Each of these is in a file of its name.
std::span<const Route> run_routes();
std::span<const Route> log_routes();
std::span<const Route> cluster_routes();
std::span<const Route> decision_routes();
std::span<const Route> recluster_routes();
std::span<const Route> test_routes();
std::span<const Route> check_routes();
std::span<const Route> quarantine_routes();
std::span<const Route> token_routes();
std::span<const Route> delivery_routes();
std::span<const Route> worker_routes();
std::span<const Route> upkeep_routes();
std::span<const Route> file_routes();

}  // namespace faultline::http

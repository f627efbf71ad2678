#pragma once

#include <span>
#include <string>
#include <string_view>

#include "http/message.h"
#include "http/query.h"
#include "service/service.h"

namespace faultline::http {

struct Call {
  Service& service;
  const Request& request;
  const Query& query;
  /// What stood for `{}` in the route's path.
  std::string_view id;

  /// Each throws Error if the request has none. `of_what` is such as "run".
  RowId row_id(std::string_view of_what) const;
  std::uint64_t cluster_id() const;

  /// From `project`, or the default one.
  std::string project() const;
  /// From `by`.
  Stamp stamp() const;
};

struct Route {
  std::string_view method;
  std::string_view path;
  /// Those that it takes, separated by spaces.
  std::string_view parameters;
  Response (*answer)(const Call&);
};

/// For pages, whose links other sites add to.
constexpr std::string_view any_parameters = "*";
constexpr std::string_view list_filters =
    "project job commit branch pr platform outcome label since until limit cursor";

inline Response ok(std::string json) { return {.body = std::move(json)}; }

std::span<const Route> run_routes();
std::span<const Route> log_routes();
std::span<const Route> cluster_routes();
std::span<const Route> decision_routes();
std::span<const Route> recluster_routes();
std::span<const Route> test_routes();
std::span<const Route> check_routes();
std::span<const Route> quarantine_routes();
std::span<const Route> file_routes();

/// Throws Error if an upload will be refused whatever its body is.
RunFields fields_of_upload(const Request& request, const Query& query);

}  // namespace faultline::http

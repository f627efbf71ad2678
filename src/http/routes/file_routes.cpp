#include <array>

#include "base/embedded.h"
#include "http/server/route.h"

namespace faultline::http {
namespace {

/// Log text is never markup, and this holds even if a page were to forget that.
constexpr std::string_view content_security_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

std::string type_of_file(std::string_view name) {
  if (name.ends_with(".html")) return "text/html; charset=utf-8";
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  return name.ends_with(".svg") ? "image/svg+xml" : "application/yaml";
}

Response get_file(const Call& call) {
  std::string_view name = call.query.path();
  consume(name, "/");
  consume_suffix(name, "/");
  if (name.empty()) name = "index.html";
  return {.content_type = type_of_file(name),
          .body = std::string(std::ranges::find(web_files(), name, &EmbeddedFile::name)->content),
          .headers = {{"Content-Security-Policy", std::string(content_security_policy)},
                      {"Cache-Control", "no-cache"},
                      {"Referrer-Policy", "no-referrer"}}};
}

}  // namespace

std::span<const Route> file_routes() {
  static constexpr auto routes = std::to_array<Route>({
      {"GET", "/", Permission::none, no_project, any_parameters, get_file},
      {"GET", "/app.js", Permission::none, no_project, any_parameters, get_file},
      {"GET", "/app.css", Permission::none, no_project, any_parameters, get_file},
      {"GET", "/icon.svg", Permission::none, no_project, any_parameters, get_file},
      {"GET", "/openapi.yaml", Permission::none, no_project, any_parameters, get_file},
  });
  return routes;
}

}  // namespace faultline::http

#include "http/server/message.h"

#include <spdlog/spdlog.h>
#include <map>

#include "faultline/error.h"
#include "http/server/json_values.h"

namespace faultline::http {
namespace {

unsigned status_for(Error::Code code) {
  using enum Error::Code;
  static const std::map<Error::Code, unsigned> statuses{
      {invalid, 400},  {unauthorised, 401}, {forbidden, 403}, {not_found, 404},
      {conflict, 409}, {gone, 404},         {too_large, 413}, {not_text, 415},
      {internal, 500}, {unavailable, 503},  {no_room, 507}};
  return statuses.at(code);
}

}  // namespace

std::optional<std::string_view> Request::header(std::string_view name) const {
  for (const auto& [given, text] : headers) {
    if (given.size() == name.size() && to_lower(given) == name) return text;
  }
  return std::nullopt;
}

Response problem(unsigned status, std::string_view detail) {
  static const std::map<unsigned, std::string_view> titles{{400, "Bad Request"},
                                                           {401, "Unauthorized"},
                                                           {403, "Forbidden"},
                                                           {404, "Not Found"},
                                                           {405, "Method Not Allowed"},
                                                           {408, "Request Timeout"},
                                                           {409, "Conflict"},
                                                           {413, "Content Too Large"},
                                                           {415, "Unsupported Media Type"},
                                                           {429, "Too Many Requests"},
                                                           {431, "Request Header Fields Too Large"},
                                                           {500, "Internal Server Error"},
                                                           {503, "Service Unavailable"},
                                                           {507, "Insufficient Storage"}};
  Response response{status, "application/problem+json",
                    document({{"type", "about:blank"},
                              {"title", titles.at(status)},
                              {"status", status},
                              {"detail", detail}})};
  if (status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (status == 429 || status == 503) response.headers.emplace_back("Retry-After", "2");
  if (status == 507) response.headers.emplace_back("Retry-After", "30");
  return response;
}

Response problem(const std::exception& error) {
  const auto* const known = dynamic_cast<const Error*>(&error);
  const unsigned status = status_for(known != nullptr ? known->code() : Error::Code::internal);
  if (status >= 500) spdlog::error("{}", error.what());
  return problem(status, error.what());
}

}  // namespace faultline::http

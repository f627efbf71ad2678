#include "model/token.h"

#include "base/text.h"
#include "faultline/error.h"

namespace faultline {

Grant Grant::of_scopes(std::string_view list) {
  const std::string lower = to_lower(list);
  Grant grant;
  bool is_known = true;
  for (const std::string_view scope : words_of(lower)) {
    is_known = is_known && is_any_of(scope, {"read", "ingest", "admin"});
    grant.admin = grant.admin || scope == "admin";
    grant.read = grant.read || grant.admin || scope == "read";
    grant.ingest = grant.ingest || grant.admin || scope == "ingest";
  }
  if (!is_known || grant.scopes().empty()) {
    throw Error(Error::Code::invalid,
                concat({"'scope' must be read, ingest, both, or admin, not '", list, "'"}));
  }
  return grant;
}

std::string Grant::scopes() const {
  if (admin) return "admin";
  std::string list = read ? "read" : "";
  if (ingest) extend(list, ",", "ingest");
  return list;
}

}  // namespace faultline

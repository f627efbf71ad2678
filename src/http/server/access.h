// Who may do what. docs/security.md gives the rules.
#pragma once

#include "http/server/route.h"

namespace faultline::http {

/// Who is calling, if the route is theirs to call. Throws Error if not. It does not block.
AccessToken authorise(const Site& site, const Request& request, const Route& route);

/// Throws Error, as if there were no such thing, if the call names by its id something outside the
/// caller's project. Everything else is confined by the `project` parameter.
void require_own_project(const Call& call, const Route& route);

}  // namespace faultline::http

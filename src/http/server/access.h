// Who may do what. docs/security.md gives the rules.
#pragma once

#include "http/server/route.h"

namespace faultline::http {

/// Returns the caller's token, or throws Error if it does not allow the route. It does not block.
AccessToken authorise(const ServerContext& context, const Request& request, const Route& route);

/// Applies the route's Isolation. If the call names by id something outside the project of the
/// caller's token, it throws the Error that it would if there were no such thing.
void require_own_project(const Call& call, const Route& route);

}  // namespace faultline::http

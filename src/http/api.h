#pragma once

#include <optional>

#include "http/message.h"
#include "service/service.h"

namespace faultline::http {

/// Answers a request. It may block, and turns every failure into a problem document.
Response handle(Service& service, const Request& request);

/// The refusal that the request will get whatever its body is, if there is one. It does not block.
std::optional<Response> refuse_early(const Request& request);

}  // namespace faultline::http

// The body of an upload: the log itself, or a form or JSON object that holds it.
#pragma once

#include <string>
#include <vector>

#include "base/file.h"
#include "http/server/route.h"

namespace faultline::http {

struct UploadBody {
  struct Log {
    File file;
    /// The name that a form gave the file. May be empty.
    std::string name;
  };

  /// There is at least one.
  std::vector<Log> logs;
  /// The run fields that came in the body.
  Parameters fields;
};

/// Whether the request's content type says that run fields may come in its body.
bool may_have_fields_in_body(const Request& request);

/// Takes the logs and fields out of the call's body. Throws Error if it is empty, if it is a form
/// or a JSON object without a log, or if it is a log whose line ends `curl -d` has removed.
UploadBody read_upload_body(const Call& call);

}  // namespace faultline::http

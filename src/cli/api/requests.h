// Making one request of the API, and printing its answer.
#pragma once

#include <string>
#include <string_view>

#include "cli/api/answers.h"
#include "cli/args/options.h"
#include "report/terminal.h"

namespace faultline::cli {

/// The API's path of a cluster. Throws Error unless `id` is a cluster's id or the start of one.
std::string cluster_path(const std::string& id);

/// Throws Error if the database does not exist, so that a typo in `--db` does not create one.
void require_database(const DatabaseOptions& options);
/// The same check, unless a server is named.
void require_server_or_database(const ApiOptions& options);

/// Makes one request for `path`, such as "/runs", in the project of `options`, and returns the
/// answer's body. A local database must exist, and is opened for writing unless the method is GET.
/// Throws Error for any answer but success.
std::string call_api(const ApiOptions& options, const std::string& method, std::string_view path,
                     Parameters parameters = {});

/// Like call_api() with POST, but it creates a local database if there is none. `body` is the
/// descriptor of a file to send, or -1 for none.
std::string post_creating_database(const ApiOptions& options, std::string_view path,
                                   Parameters parameters, int body = -1);

/// Like call_api() with GET, for an answer that depends on verdicts. Those need runs from an older
/// parser to be read again, so a local database that has such runs is opened for writing, unless
/// another process is writing to it.
std::string get_with_verdicts(const ApiOptions& options, std::string_view path,
                              Parameters parameters);

/// Prints `body` as it is with `--json`. Otherwise decodes it and prints what `describe` returns.
template <typename Answer>
void print_answer(const ApiOptions& options, const std::string& body,
                  std::string (*describe)(const Answer&)) {
  if (options.json) return print_json(body);
  print(describe(api::decode<Answer>(body)));
}

}  // namespace faultline::cli

// Asking the API, and reading what it answers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/json.h"
#include "cli/args/commands.h"
#include "http/server/message.h"

namespace faultline::cli {

inline std::uint64_t count_at(Json json, const char* key) { return json[key].get_uint64(); }
inline simdjson::dom::array list_at(Json json, const char* key) { return json[key]; }

/// Throws Error if there is neither a server nor a file, so that a typo makes no database.
void require_database(const Options& options);

/// The body of the answer to one request below /api/v1, which also takes `--project`. It opens the
/// database for writing unless the method is GET. Throws Error for any answer but success.
std::string ask(const Options& options, const std::string& method, const std::string& path,
                http::Parameters parameters, int body = -1);

/// The same as a GET for what rests on verdicts. If the database has runs that an older parser read
/// and no other writer, it is opened for writing, so that those which are needed can be read again.
std::string ask_for_verdicts(const Options& options, const std::string& path,
                             http::Parameters parameters);

/// Prints the answer as it is with `--json`, else as `describe` words it.
void show(const Options& options, const std::string& answer, std::string (*describe)(Json));

/// Uploads each of the logs with the run fields, and passes on the answer.
void store_logs(const Options& options, const std::function<void(const http::Response&)>& take);
/// An upload's answer is one run, or a list of them.
std::vector<Json> runs_in(Json answer);

}  // namespace faultline::cli

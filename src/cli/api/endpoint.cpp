#include "cli/api/endpoint.h"

#include <simdjson.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "client/http_client.h"
#include "faultline/error.h"
#include "http/server/api.h"

namespace faultline::cli {
namespace {

class LocalEndpoint final : public Endpoint {
 public:
  LocalEndpoint(const Options& options, Store::Access access)
      : service_(database_of(options), access, options.load_rules(), options.reading) {}

 private:
  http::Response exchange(const http::Request& request) override {
    return http::handle(service_, request);
  }

  Service service_;
};

/// A copy of what is left to read, unless the descriptor is a whole file that can be read again.
std::optional<File> copy_if_stream(int descriptor) {
  struct stat status{};
  if (::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
      ::lseek(descriptor, 0, SEEK_CUR) == 0) {
    return std::nullopt;
  }
  File copy = File::temporary(std::filesystem::temp_directory_path());
  std::string piece(std::size_t{64} * 1024, '\0');
  for (std::uint64_t size = 0;;) {
    const ssize_t count = ::read(descriptor, piece.data(), piece.size());
    if (count < 0) throw Error(Error::Code::invalid, "cannot read it");
    if (count == 0) return copy;
    copy.write_at(std::exchange(size, size + count),
                  {piece.data(), static_cast<std::size_t>(count)});
  }
}

class RemoteEndpoint final : public Endpoint {
 public:
  RemoteEndpoint(const Options& options, Progress& progress)
      : options_(options), progress_(progress) {}

 private:
  http::Response exchange(const http::Request& request) override {
    constexpr std::chrono::minutes time_to_read_a_large_log(10);
    std::string_view server = options_.server;
    consume_suffix(server, "/");
    const std::optional<File> copy = request.body < 0 ? std::nullopt : copy_if_stream(request.body);
    Outgoing outgoing{
        .method = request.method,
        .url = concat({server, request.target}),
        .file = copy ? copy->descriptor() : request.body,
        .on_sent = [this](std::size_t bytes) { progress_.add_bytes("sending", bytes); },
        .patience = time_to_read_a_large_log};
    if (!options_.token.empty()) {
      outgoing.headers.push_back("Authorization: Bearer " + options_.token);
    }
    try {
      // The same body sent twice is stored once.
      Incoming answer = send(outgoing, request.body < 0 ? 0 : options_.retries);
      return {answer.status, std::string(answer.header("content-type")), std::move(answer.body)};
    } catch (const Error& error) {
      throw Error(error.code(), concat({"no answer from ", server, ": ", error.what()}));
    }
  }

  Incoming send(const Outgoing& outgoing, std::uint64_t retries) {
    constexpr std::chrono::milliseconds longest_pause = std::chrono::minutes(1);
    for (std::chrono::milliseconds pause(500);;
         pause = std::min(2 * pause, longest_pause), --retries) {
      std::string trouble;
      try {
        Incoming answer = client_.send(outgoing);
        if (!answer.is_retryable() || retries == 0) return answer;
        pause = std::clamp<std::chrono::milliseconds>(
            answer.retry_after().value_or(std::chrono::seconds(0)), pause, longest_pause);
        trouble = "status " + std::to_string(answer.status);
      } catch (const Error& error) {
        if (retries == 0) throw;
        trouble = error.what();
      }
      print_error(trouble + "; trying again");
      std::this_thread::sleep_for(pause);
    }
  }

  const Options& options_;
  Progress& progress_;
  HttpClient client_;
};

}  // namespace

std::string database_of(const Options& options) {
  return options.database.empty() ? "faultline.db" : options.database;
}

std::unique_ptr<Endpoint> Endpoint::open(const Options& options, Store::Access access,
                                         Progress& progress) {
  if (options.server.empty()) return std::make_unique<LocalEndpoint>(options, access);
  return std::make_unique<RemoteEndpoint>(options, progress);
}

http::Response Endpoint::call(const http::Request& request) {
  http::Response response = exchange(request);
  if (response.status / 100 == 2 &&
      starts_with_any(response.content_type, {"text/plain", "application/octet-stream"})) {
    return response;
  }
  simdjson::dom::parser parser;
  const auto answer = parser.parse(response.body);
  if (response.status / 100 == 2 && answer.is_object()) return response;
  std::string_view detail;
  if (answer["detail"].get(detail) != simdjson::SUCCESS) {
    throw Error(
        Error::Code::internal,
        "the answer, with status " + std::to_string(response.status) + ", is not faultline's");
  }
  Error::Code code = Error::Code::invalid;
  if (response.status == 404) code = Error::Code::not_found;
  if (response.status == 415) code = Error::Code::not_text;
  throw Error(code, std::string(detail));
}

}  // namespace faultline::cli

#include "cli/api/endpoint.h"

#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "cli/api/answers.h"
#include "client/http_client.h"
#include "faultline/error.h"
#include "http/server/api.h"

namespace faultline::cli {
namespace {

class LocalEndpoint final : public Endpoint {
 public:
  LocalEndpoint(const ApiOptions& options, Store::Access access)
      : service_(options.database_file(), access, options.load_rules(), options.reading) {}

  bool defer_commits() override {
    service_.defer_commits();
    return true;
  }
  void commit_uploads() override { service_.commit_uploads(); }
  std::uint64_t deferred_commits() const override { return service_.deferred_commits(); }
  std::uint64_t commits_for_uploads() const override { return service_.commits_for_uploads(); }

 private:
  http::Response exchange(const http::Request& request) override {
    http::Response response = http::handle(service_, request);
    // The pieces are read from the service, which the response may outlive.
    if (const auto stream = std::exchange(response.stream, nullptr)) {
      for (std::string piece; !(piece = stream()).empty();) response.body += piece;
    }
    return response;
  }

  Service service_;
};

/// A request may be sent more than once, so its body must be a whole file. Returns nothing if the
/// descriptor is one, or else a temporary copy of what is left to read from it.
std::optional<File> copy_if_stream(int descriptor) {
  struct stat status{};
  if (::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
      ::lseek(descriptor, 0, SEEK_CUR) == 0) {
    return std::nullopt;
  }
  File copy = File::temporary(std::filesystem::temp_directory_path());
  constexpr std::size_t buffer_bytes = std::size_t{64} * 1024;
  std::string buffer(buffer_bytes, '\0');
  for (std::uint64_t copied = 0;;) {
    const ssize_t count = ::read(descriptor, buffer.data(), buffer.size());
    if (count < 0) throw Error(Error::Code::invalid, "cannot read it");
    if (count == 0) return copy;
    copy.write_at(copied, {buffer.data(), static_cast<std::size_t>(count)});
    copied += count;
  }
}

class RemoteEndpoint final : public Endpoint {
 public:
  RemoteEndpoint(const ApiOptions& options, Progress& progress)
      : options_(options), progress_(progress) {}

 private:
  http::Response exchange(const http::Request& request) override {
    constexpr std::chrono::minutes time_to_read_a_large_log(10);
    // A server stores uploads in the order in which they end.
    if (request.wait_for_turn) request.wait_for_turn();
    std::string_view server = options_.server;
    consume_suffix(server, "/");
    const std::optional<File> copy = request.body < 0 ? std::nullopt : copy_if_stream(request.body);
    HttpRequest outgoing{
        .method = request.method,
        .url = concat({server, request.target}),
        .file = copy ? copy->descriptor() : request.body,
        .on_sent = [this](std::size_t bytes) { progress_.add_bytes("sending", bytes); },
        .stall_timeout = time_to_read_a_large_log};
    for (const auto& [name, value] : request.headers) {
      outgoing.headers.push_back(concat({name, ": ", value}));
    }
    if (!options_.token.empty()) {
      outgoing.headers.push_back("Authorization: Bearer " + options_.token);
    }
    try {
      // Only uploads are retried, which is safe because the server stores a repeated one once.
      HttpResponse answer = send(outgoing, request.body < 0 ? 0 : options_.retries);
      return {answer.status, std::string(answer.header("content-type")), std::move(answer.body)};
    } catch (const Error& error) {
      throw Error(error.code(), concat({"no answer from ", server, ": ", error.what()}));
    }
  }

  /// Tries again up to `retries` times, doubling the pause, or longer if the server asks for that.
  HttpResponse send(const HttpRequest& outgoing, std::uint64_t retries) {
    constexpr std::chrono::milliseconds first_pause(500);
    constexpr std::chrono::milliseconds longest_pause = std::chrono::minutes(1);
    for (auto pause = first_pause;; pause = std::min(2 * pause, longest_pause), --retries) {
      std::string failure;
      try {
        HttpResponse answer = client_.send(outgoing);
        if (!answer.is_retryable() || retries == 0) return answer;
        pause = std::clamp<std::chrono::milliseconds>(
            answer.retry_after().value_or(std::chrono::seconds(0)), pause, longest_pause);
        failure = "status " + std::to_string(answer.status);
      } catch (const Error& error) {
        if (retries == 0) throw;
        failure = error.what();
      }
      print_error(failure + "; trying again");
      std::this_thread::sleep_for(pause);
    }
  }

  const ApiOptions& options_;
  Progress& progress_;
  HttpClient client_;
};

/// Commands act on two errors: a name that is not found, and a file that is not a log.
Error::Code error_code_for(unsigned status) {
  constexpr unsigned not_found = 404;
  constexpr unsigned unsupported_media_type = 415;
  if (status == not_found) return Error::Code::not_found;
  return status == unsupported_media_type ? Error::Code::not_text : Error::Code::invalid;
}

}  // namespace

std::string api_target(std::string_view path, const Parameters& parameters) {
  return http::make_target(concat({"/api/v1", path}), parameters);
}

std::unique_ptr<Endpoint> Endpoint::open(const ApiOptions& options, Store::Access access,
                                         Progress& progress) {
  if (options.server.empty()) return std::make_unique<LocalEndpoint>(options, access);
  return std::make_unique<RemoteEndpoint>(options, progress);
}

http::Response Endpoint::call(const http::Request& request) {
  http::Response response = exchange(request);
  const bool is_success = response.status / 100 == 2;
  if (is_success &&
      (starts_with_any(response.content_type, {"text/plain", "application/octet-stream"}) ||
       api::is_json_object(response.body))) {
    return response;
  }
  const std::optional<std::string> message = api::error_message_in(response.body);
  if (!message) {
    throw Error(
        Error::Code::internal,
        "the answer, with status " + std::to_string(response.status) + ", is not faultline's");
  }
  throw Error(error_code_for(response.status), *message);
}

}  // namespace faultline::cli

#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace faultline::http {

/// What /metrics shows. Any thread may call.
class Metrics {
 public:
  Metrics();
  ~Metrics();
  Metrics(const Metrics&) = delete;
  Metrics& operator=(const Metrics&) = delete;

  /// `route` is a route's own method and path, never a client's text, so that the series are few.
  void count_request(const std::string& route, unsigned status, std::chrono::duration<double> time);
  void count_received(std::uint64_t bytes);
  /// Sets the gauge called `name`, and adds it if it is new.
  void set(const std::string& name, const std::string& help, std::uint64_t value);

  /// All metrics, in Prometheus's text format.
  std::string text() const;

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace faultline::http

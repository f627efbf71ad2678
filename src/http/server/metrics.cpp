#include "http/server/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

namespace faultline::http {

struct Metrics::Families {
  prometheus::Registry registry;
  prometheus::Family<prometheus::Counter>& requests = prometheus::BuildCounter()
                                                          .Name("faultline_requests_total")
                                                          .Help("Requests answered")
                                                          .Register(registry);
  prometheus::Family<prometheus::Histogram>& times =
      prometheus::BuildHistogram()
          .Name("faultline_request_duration_seconds")
          .Help("From a request's header to its answer")
          .Register(registry);
  prometheus::Counter& received = prometheus::BuildCounter()
                                      .Name("faultline_received_bytes_total")
                                      .Help("Bytes of request bodies")
                                      .Register(registry)
                                      .Add({});
};

Metrics::Metrics() : families_(std::make_unique<Families>()) {}
Metrics::~Metrics() = default;

void Metrics::count_request(const std::string& route, unsigned status,
                            std::chrono::duration<double> time) {
  static const prometheus::Histogram::BucketBoundaries seconds{0.005, 0.025, 0.1, 0.5, 2, 10, 60};
  families_->requests.Add({{"route", route}, {"status", std::to_string(status)}}).Increment();
  families_->times.Add({{"route", route}}, seconds).Observe(time.count());
}

void Metrics::count_received(std::uint64_t bytes) {
  families_->received.Increment(static_cast<double>(bytes));
}

void Metrics::set(const std::string& name, const std::string& help, std::uint64_t value) {
  prometheus::BuildGauge()
      .Name(name)
      .Help(help)
      .Register(families_->registry)
      .Add({})
      .Set(static_cast<double>(value));
}

std::string Metrics::text() const {
  return prometheus::TextSerializer().Serialize(families_->registry.Collect());
}

}  // namespace faultline::http

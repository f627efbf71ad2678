// Prints, for scripts/fit-cause, the ranked lines of the failed log on standard input. Each is one
// line of JSON: its features, and the line, location and message that it would have reported.
// Nothing is printed if a failed test is the cause, since ranking then does not choose it.

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <iostream>

#include "triage/log_source.h"

int main() {
  namespace json = boost::json;
  std::string lines;
  const auto add_line = [&](std::span<const double> features, const faultline::Failure& reported) {
    lines +=
        json::serialize(json::object{{"features", json::array(features.begin(), features.end())},
                                     {"line", reported.line},
                                     {"location", reported.message.location},
                                     {"message", reported.message.text}});
    lines += '\n';
  };
  try {
    faultline::read_logs(
        fileno(stdin),
        {.options_for =
             [&](const std::string& /*entry*/) {
               return faultline::ParseOptions{.outcome = faultline::Outcome::failed,
                                              .on_ranked_line = add_line};
             },
         .take =
             [&](const std::string& /*entry*/, const std::optional<faultline::LogReport>& report) {
               if (report && report->cause) std::cout << lines;
               lines.clear();
             }});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}

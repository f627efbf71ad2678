#include "parsers/input/docker_json.h"

#include <simdjson.h>

#include "base/text.h"

namespace faultline {

bool read_docker_record(std::string_view line, std::string& text) {
  if (!contains(line, R"("log":)") || !contains(line, R"("stream":)")) return false;
  static thread_local simdjson::dom::parser parser;
  std::string_view held;
  if (parser.parse(line.data(), line.size())["log"].get(held) != simdjson::SUCCESS) return false;
  while (held.ends_with('\n') || held.ends_with('\r')) held.remove_suffix(1);
  text = held;
  return true;
}

}  // namespace faultline

// Reading JSON that may lack anything.
#pragma once

#include <simdjson.h>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace faultline {

using Json = simdjson::dom::element;

// Each function takes a JSON pointer, and returns an empty result for a value that is absent, null
// or of another type.

inline std::string_view text_at(Json json, std::string_view pointer) {
  std::string_view text;
  return json.at_pointer(pointer).get(text) == simdjson::SUCCESS ? text : "";
}

inline std::optional<std::int64_t> number_at(Json json, std::string_view pointer) {
  std::int64_t number = 0;
  return json.at_pointer(pointer).get(number) == simdjson::SUCCESS ? std::optional(number)
                                                                   : std::nullopt;
}

inline std::vector<Json> items_at(Json json, std::string_view pointer) {
  std::vector<Json> items;
  if (simdjson::dom::array list; json.at_pointer(pointer).get(list) == simdjson::SUCCESS) {
    items.reserve(list.size());
    for (const Json item : list) items.push_back(item);
  }
  return items;
}

}  // namespace faultline

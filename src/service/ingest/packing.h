// Plain values as bytes, field by field, for passing between processes of one version. Nothing is
// stored this way: the layout follows the structs, and a seal keeps versions apart.
#pragma once

#include <boost/pfr/core.hpp>
#include <cstring>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "faultline/error.h"

namespace faultline {

namespace packing {

template <typename Value>
concept Optional = requires(Value value) { value.has_value(); };
/// Its bytes are all that there is to it.
template <typename Value>
concept Flat = std::is_enum_v<Value> ||
               (std::has_unique_object_representations_v<Value> && !std::is_same_v<Value, bool>);

}  // namespace packing

/// Adds to `bytes`.
template <typename Value>
void pack(const Value& value, std::string& bytes) {
  if constexpr (packing::Optional<Value>) {
    pack(value.has_value(), bytes);
    if (value) pack(*value, bytes);
  } else if constexpr (std::ranges::range<Value>) {
    pack(std::uint64_t{value.size()}, bytes);
    if constexpr (std::is_convertible_v<Value, std::string_view>) {
      bytes += value;
    } else {
      for (const auto& item : value) pack(item, bytes);
    }
  } else if constexpr (std::is_same_v<Value, bool>) {
    bytes += static_cast<char>(value);
  } else if constexpr (packing::Flat<Value>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else {
    boost::pfr::for_each_field(value, [&](const auto& field) { pack(field, bytes); });
  }
}

inline std::string_view take_bytes(std::string_view& bytes, std::uint64_t count) {
  if (count > bytes.size()) throw Error(Error::Code::invalid, "the bundle or shard is cut short");
  return std::exchange(bytes, bytes.substr(count)).substr(0, count);
}

/// Removes one from the start of `bytes`. Throws Error if they end too soon.
template <typename Value>
Value unpack(std::string_view& bytes) {
  Value value{};
  if constexpr (packing::Optional<Value>) {
    if (unpack<bool>(bytes)) value = unpack<typename Value::value_type>(bytes);
  } else if constexpr (std::is_same_v<Value, std::string>) {
    value = take_bytes(bytes, unpack<std::uint64_t>(bytes));
  } else if constexpr (std::ranges::range<Value>) {
    for (auto left = unpack<std::uint64_t>(bytes); left > 0; --left) {
      value.insert(value.end(), unpack<typename Value::value_type>(bytes));
    }
  } else if constexpr (std::is_same_v<Value, bool>) {
    value = take_bytes(bytes, 1).front() != 0;
  } else if constexpr (packing::Flat<Value>) {
    std::memcpy(static_cast<void*>(&value), take_bytes(bytes, sizeof value).data(), sizeof value);
  } else {
    boost::pfr::for_each_field(value,
                               [&]<typename Field>(Field& field) { field = unpack<Field>(bytes); });
  }
  return value;
}

}  // namespace faultline

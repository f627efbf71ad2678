// The pieces that JSON reports and answers are built from.
#pragma once

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "faultline/triage.h"
#include "model/ownership.h"
#include "model/quarantine.h"
#include "triage/explanation.h"
#include "verdict/verdict.h"

namespace faultline {

using boost::json::array;
using boost::json::object;
using boost::json::value;

inline value or_null(std::string_view text) { return text.empty() ? value() : value(text); }
inline value or_null(std::optional<std::int64_t> number) {
  return number ? value(*number) : value();
}
inline value or_null(Duration duration) { return duration ? value(duration->count()) : value(); }
inline value or_null(std::optional<Time> time) {
  return time ? value(format_time(*time)) : value();
}
inline value id_or_null(std::uint64_t id) { return id == 0 ? value() : value(format_id(id)); }

template <typename Items, typename Describe>
array list_of(const Items& items, const Describe& describe) {
  array list;
  list.reserve(items.size());
  for (const auto& item : items) list.emplace_back(describe(item));
  return list;
}

template <typename Texts>
array list_of(const Texts& texts) {
  return list_of(texts, [](std::string_view text) { return value(text); });
}

/// The members of both objects. Where both have a key, the value is that of `second`.
inline object merged(object first, const object& second) {
  for (const auto& [key, item] : second) first[key] = item;
  return first;
}

inline std::string document(const object& json) { return boost::json::serialize(json) + '\n'; }

object failure_json(const Failure& failure);
object signature_json(const Explanation& explanation);
object cluster_json(const Cluster& cluster);
object problem_json(const Problem& problem);
/// Null if the ownership has no evidence.
value ownership_json(const Ownership& ownership);
/// A log's object, without its list of failures. `cause` may be null.
object log_json(const LogReport& log, const Failure* cause);
/// An object with the members `verdict` and `evidence`.
object judgement_json(const Judgement& judgement);
value stamp_json(const std::optional<Stamp>& stamp);

}  // namespace faultline

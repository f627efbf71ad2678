#pragma once

#include <chrono>
#include <map>
#include <utility>

#include "base/time.h"

namespace faultline::github {

/// Remembers what GitHub has said, for an hour. GitHub's rate limit bounds how much that can be.
template <typename Key, typename Value>
class ExpiringMap {
 public:
  /// Returns null if there is no value, or it has expired. The pointer is valid until `put` or
  /// `erase` is called.
  const Value* find(const Key& key) const {
    const auto found = entries_.find(key);
    return found != entries_.end() && now() < found->second.expiry ? &found->second.value : nullptr;
  }

  bool holds(const Key& key, const Value& value) const {
    const Value* const known = find(key);
    return known != nullptr && *known == value;
  }

  const Value& put(const Key& key, Value value) {
    const Time time = now();
    if (time >= next_sweep_) {
      std::erase_if(entries_, [&](const auto& entry) { return entry.second.expiry <= time; });
      next_sweep_ = time + lifetime;
    }
    return entries_.insert_or_assign(key, Entry{std::move(value), time + lifetime})
        .first->second.value;
  }

  /// Returns whether there was a value.
  bool erase(const Key& key) { return entries_.erase(key) > 0; }

 private:
  static constexpr std::chrono::hours lifetime{1};

  struct Entry {
    Value value;
    Time expiry;
  };

  std::map<Key, Entry> entries_;
  Time next_sweep_;
};

}  // namespace faultline::github

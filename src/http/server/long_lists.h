// For answers that are computed whole, and whose lists grow with the failures of a run.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "report/json_values.h"
#include "store/db/page.h"

namespace faultline::http {

/// Takes the same range of positions from each of an answer's lists, so that one cursor pages all.
class Pager {
 public:
  explicit Pager(const PageRequest& request)
      : first_(std::size_t(std::max<std::int64_t>(request.after.value_or(Cursor{}).minor, 0))),
        limit_(request.limit) {}

  /// The items that are on the page. The view is into `items`.
  template <typename Item>
  std::span<const Item> page_of(const std::vector<Item>& items) {
    const std::span<const Item> rest = std::span(items).subspan(std::min(first_, items.size()));
    if (rest.size() <= limit_) return rest;
    next_ = Cursor{0, static_cast<std::int64_t>(first_ + limit_)};
    return rest.first(limit_);
  }

  /// The cursor of the next page; absent if every list that was paged ends on this one.
  std::optional<Cursor> next() const { return next_; }

 private:
  std::size_t first_;
  std::size_t limit_;
  std::optional<Cursor> next_;
};

/// Writes a JSON object whose lists are serialised one item at a time. A tree of all their items
/// would take about ten times the memory of the text.
class DocumentWriter {
 public:
  /// `members` come first, and must not be empty.
  explicit DocumentWriter(const object& members) : text_(boost::json::serialize(members)) {
    text_.pop_back();
  }

  /// `key` is written as it is, so it must need no escapes.
  template <typename Items, typename Describe>
  void add_list(std::string_view key, const Items& items, Describe describe) {
    text_ += concat({",\"", key, "\":["});
    std::string_view separator;
    for (const auto& item : items) {
      text_ += separator;
      text_ += boost::json::serialize(describe(item));
      separator = ",";
    }
    text_ += ']';
  }

  std::string finish() && { return std::move(text_) + "}\n"; }

 private:
  std::string text_;
};

}  // namespace faultline::http

// Lists that are returned a page at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace faultline {

/// The sort key of the last item that a client has seen. A list that is sorted by two numbers, such
/// as a time and then an id, uses both fields. A list that is sorted by one uses only `minor`.
struct Cursor {
  std::int64_t major = 0;
  std::int64_t minor = 0;
};

struct PageRequest {
  std::size_t limit = 100;
  /// Where the previous page ended. Absent for the first page.
  std::optional<Cursor> after;
};

template <typename Item>
struct Page {
  std::vector<Item> items;
  /// The cursor to request the next page with. Absent on the last page.
  std::optional<Cursor> next;
};

/// Fills a page from items offered in order.
template <typename Item>
class PageBuilder {
 public:
  explicit PageBuilder(const PageRequest& request) : limit_(request.limit) {}

  /// Adds the item and returns true. If the page is already full, notes that there is a next page
  /// and returns false.
  bool offer(Item item, Cursor position) {
    if (page_.items.size() == limit_) {
      page_.next = last_;
      return false;
    }
    page_.items.push_back(std::move(item));
    last_ = position;
    return true;
  }

  Page<Item> take() { return std::move(page_); }

 private:
  std::size_t limit_;
  Page<Item> page_;
  Cursor last_;
};

/// Returns how many items `page_by_position` needs to fill the page and tell whether another
/// follows.
inline std::size_t items_needed(const PageRequest& request) {
  return std::size_t(std::max<std::int64_t>(request.after.value_or(Cursor{}).minor, 0)) +
         request.limit + 1;
}

/// Returns one page of a list that is held in memory. `key` is called once for each item in turn,
/// and must return positive, increasing numbers.
template <typename Item, typename Key>
Page<Item> page_by_key(std::vector<Item> items, const PageRequest& request, Key key) {
  PageBuilder<Item> page(request);
  for (Item& item : items) {
    const std::int64_t at = std::invoke(key, item);
    if (at <= request.after.value_or(Cursor{}).minor) continue;
    if (!page.offer(std::move(item), {0, at})) break;
  }
  return page.take();
}

/// Returns one page of a list that is computed anew for each request. Such items have no stable
/// key, so the cursor is a position in the list.
template <typename Item>
Page<Item> page_by_position(std::vector<Item> items, const PageRequest& request) {
  std::int64_t position = 0;
  return page_by_key(std::move(items), request, [&](const Item&) { return ++position; });
}

}  // namespace faultline

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace faultline {

/// The sort key of the last item that a client has seen.
struct Cursor {
  std::int64_t major = 0;
  std::int64_t minor = 0;
};

struct PageRequest {
  std::size_t limit = 100;
  std::optional<Cursor> after;
};

template <typename Item>
struct Page {
  std::vector<Item> items;
  /// Absent on the last page.
  std::optional<Cursor> next;
};

/// Fills a page from items offered in order.
template <typename Item>
class PageBuilder {
 public:
  explicit PageBuilder(const PageRequest& request) : limit_(request.limit) {}

  /// False once an item has shown that there is a next page.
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

}  // namespace faultline

#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

#include "store/db/connection.h"

namespace faultline {

/// A write that says where it may be interrupted. This class does all its steps in the caller's
/// transaction; Slices commits between them, so that other writes need not wait for the end.
class Steps {
 public:
  static constexpr std::size_t max_rows = 1024;

  explicit Steps(Connection& database) : database_(database) {}
  virtual ~Steps() = default;
  Steps(const Steps&) = delete;
  Steps& operator=(const Steps&) = delete;

  Connection& database() const { return database_; }
  /// Whether readers may see the database between two steps.
  virtual bool is_sliced() const { return false; }
  /// How many rows the next step should handle.
  virtual std::size_t rows() const { return max_rows; }
  /// Ends a step. Other writes may happen before this returns, and the process may be killed, so
  /// the database must make sense as it is. No Rows may be open.
  virtual void pause() {}

  /// Divides the indices below `count` into steps, and calls `step` with the range of each.
  void for_each_range(std::size_t count,
                      const std::function<void(std::size_t begin, std::size_t end)>& step) {
    for (std::size_t begin = 0, end = 0; begin < count; begin = end) {
      end = std::min(count, begin + rows());
      step(begin, end);
      pause();
    }
  }

 private:
  Connection& database_;
};

}  // namespace faultline

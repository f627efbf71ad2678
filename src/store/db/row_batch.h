#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "store/db/connection.h"

namespace faultline {

/// Inserts many rows with each statement, which spares SQLite opening the table and its indexes
/// for every row. If one fails, the caller must undo the transaction.
class RowBatch {
 public:
  /// `on_conflict` is an upsert clause, if the rows need one.
  RowBatch(Connection& database, std::string_view table, std::string_view on_conflict = {})
      : database_(database), table_(table), on_conflict_(on_conflict) {}

  /// Every row must have the same columns. Its text must stay valid until the next `flush`.
  void add(Connection::Columns columns);
  /// Inserts the rows that are still waiting.
  void flush();

 private:
  void write_statements(Connection::Columns columns);

  Connection& database_;
  std::string_view table_;
  std::string_view on_conflict_;
  std::size_t width_ = 0;
  std::string one_row_sql_;
  std::string full_batch_sql_;
  std::vector<SqlValue> values_;
};

}  // namespace faultline

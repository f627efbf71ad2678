#include "store/db/row_batch.h"

#include <span>

namespace faultline {
namespace {

constexpr std::size_t rows_per_statement = 32;

}  // namespace

void RowBatch::add(Connection::Columns columns) {
  if (width_ == 0) write_statements(columns);
  for (const ColumnValue& each : columns) values_.push_back(each.value);
  if (values_.size() < rows_per_statement * width_) return;
  database_.query(full_batch_sql_, values_).next();
  values_.clear();
}

void RowBatch::flush() {
  for (std::span rest(values_); !rest.empty(); rest = rest.subspan(width_)) {
    database_.query(one_row_sql_, rest.first(width_)).next();
  }
  values_.clear();
}

void RowBatch::write_statements(Connection::Columns columns) {
  width_ = columns.size();
  std::string names;
  std::string parameters;
  for (const ColumnValue& each : columns) {
    extend(names, ",", each.column);
    extend(parameters, ",", "?");
  }
  const std::string row = concat({"(", parameters, ")"});
  std::string rows;
  for (std::size_t i = 0; i < rows_per_statement; ++i) extend(rows, ",", row);
  // OR FAIL spares SQLite copying each page that it changes, to undo this statement alone.
  const std::string head = concat({"INSERT OR FAIL INTO ", table_, " (", names, ") VALUES "});
  one_row_sql_ = concat({head, row, " ", on_conflict_});
  full_batch_sql_ = concat({head, rows, " ", on_conflict_});
}

}  // namespace faultline

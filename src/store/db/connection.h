#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "base/text.h"
#include "base/time.h"

namespace SQLite {
class Database;
class Statement;
}  // namespace SQLite

namespace faultline {

using RowId = std::int64_t;
/// The time after which queries are cut off. An absent deadline sets no limit.
using Deadline = std::optional<std::chrono::steady_clock::time_point>;

/// Marks bytes that are to be bound as a BLOB, not as text.
struct Blob {
  std::string_view bytes;
};

/// The value of a statement's parameter. It does not own text or blobs, which must outlive it. An
/// unsigned number is stored as the signed number with the same bits.
struct SqlValue {
  SqlValue(std::nullopt_t /*null*/) {}
  SqlValue(std::integral auto number) : value(static_cast<std::int64_t>(number)) {}
  SqlValue(std::string_view text) : value(text) {}
  SqlValue(const std::string& text) : value(std::string_view(text)) {}
  SqlValue(Blob blob) : value(blob) {}
  SqlValue(Time time) : value(time.time_since_epoch().count()) {}
  SqlValue(std::chrono::milliseconds duration) : value(duration.count()) {}
  template <typename Value>
  SqlValue(const std::optional<Value>& optional)
      : SqlValue(optional ? SqlValue(*optional) : SqlValue(std::nullopt)) {}

  std::variant<std::monostate, std::int64_t, std::string_view, Blob> value;
};

/// A value to store, with the name of its column. The name becomes part of the SQL, so it must
/// never come from input.
struct ColumnValue {
  std::string_view column;
  SqlValue value;
};

/// The rows of a running statement. Each accessor reads the next column of the current row, so
/// columns must be read in order. The destructor resets the statement for its next use.
class Rows {
 public:
  explicit Rows(SQLite::Statement& statement) : statement_(statement) {}
  ~Rows();
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;

  /// Moves to the next row, and returns false if there is none. Call it before reading the first
  /// row.
  bool next();

  /// Returns 0 for NULL.
  std::int64_t integer();
  std::optional<std::int64_t> optional_integer();
  std::uint64_t unsigned_integer() { return static_cast<std::uint64_t>(integer()); }
  bool flag() { return integer() != 0; }
  Time time() { return Time(std::chrono::seconds(integer())); }
  std::optional<Time> optional_time();
  /// Returns text or a blob, and an empty view for NULL. The view is valid until the next row.
  std::string_view bytes();
  std::string text() { return std::string(bytes()); }

 private:
  SQLite::Statement& statement_;
  int column_ = 0;
};

/// Returns the first column of every row.
std::vector<RowId> read_ids(Rows rows);

/// One SQLite connection, which keeps each statement prepared after its first use. Only one thread
/// may use it at a time. The same SQL must not be run again while its Rows are still being read,
/// since both would share one statement. Every failure is thrown as an Error.
class Connection {
 public:
  enum class Access : std::uint8_t { read, write };
  using Values = std::initializer_list<SqlValue>;
  using Columns = std::initializer_list<ColumnValue>;

  Connection(const std::filesystem::path& file, Access access);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  Rows query(std::string_view sql, std::span<const SqlValue> values);
  Rows query(std::string_view sql, Values values = {}) { return query(sql, std::span(values)); }
  /// Returns the first column of the first row, or nothing if there is no row or the value is NULL.
  std::optional<std::int64_t> integer(std::string_view sql, Values values = {});
  void execute(std::string_view sql, Values values = {});
  /// Runs an INSERT and returns the id of the new row.
  RowId insert(std::string_view sql, Values values);

  /// Inserts a row and returns its id. Use this for a wide row, so that each value stands beside
  /// its column's name.
  RowId insert_row(std::string_view table, Columns columns);
  /// Inserts a row, in place of any that has the same key.
  void replace_row(std::string_view table, Columns columns);
  /// Sets columns of the row whose `id` column is `id`.
  void update_row(std::string_view table, RowId id, Columns columns);

  /// Runs several statements that have no parameters.
  void run_script(const std::string& sql);
  /// Makes statements that are still running after `deadline` throw Error.
  void set_deadline(Deadline deadline);
  bool in_transaction() const;
  /// Counts the changed pages that were written before their commit, because the cache was full.
  std::uint64_t pages_spilled() const;
  /// Has `rewrite` change the SQL of each statement that is prepared from now on.
  void rewrite_statements(std::function<void(std::string& sql)> rewrite) {
    rewrite_ = std::move(rewrite);
  }

 private:
  /// Returns the statement for `sql`, which is prepared the first time that it is asked for.
  SQLite::Statement& prepare(std::string_view sql);
  /// Runs a statement whose parameters are the values of `columns`, and then `id` if there is one.
  void write_row(std::string_view sql, Columns columns, std::optional<RowId> id = std::nullopt);

  std::unique_ptr<SQLite::Database> database_;
  std::unordered_map<std::string, std::unique_ptr<SQLite::Statement>, TextHash, std::equal_to<>>
      prepared_;
  Deadline deadline_;
  std::function<void(std::string&)> rewrite_;
};

/// Builds a WHERE clause from only the filters that were given, so that SQLite can use their
/// indexes. It does not own the text of its values.
class Conditions {
 public:
  void add(std::string_view condition, Connection::Values values);
  void add(const Conditions& others);
  /// Adds a condition with one parameter, unless `value` is empty.
  void add_if(std::string_view condition, const std::string& value);
  template <typename Value>
  void add_if(std::string_view condition, const std::optional<Value>& value) {
    if (value) add(condition, {*value});
  }

  /// Runs `head WHERE ... tail`.
  Rows query(Connection& connection, std::string_view head, std::string_view tail) const;

 private:
  std::string sql_ = "1";
  std::vector<SqlValue> values_;
};

}  // namespace faultline

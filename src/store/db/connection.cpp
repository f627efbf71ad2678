#include "store/db/connection.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <sqlite3.h>

#include "base/file.h"
#include "faultline/error.h"

namespace faultline {
namespace {

[[noreturn]] void throw_translated(const SQLite::Exception& error) {
  constexpr int primary_code_mask = 0xFF;  // the higher bits make an extended result code
  const int code = error.getErrorCode() & primary_code_mask;
  // SQLite reports an exceeded disk quota as an I/O error, and after a failed commit it does not
  // say which one, so errno has to tell.
  if (code == SQLITE_FULL || (code == SQLITE_IOERR && means_no_room(errno))) {
    throw Error(Error::Code::no_room, "the database's disk is full");
  }
  if (code == SQLITE_INTERRUPT) {
    throw Error(
        Error::Code::unavailable,
        "the query took longer than the limit that --query-seconds sets; narrow it, or try again");
  }
  throw Error(code == SQLITE_NOTADB ? Error::Code::invalid : Error::Code::internal,
              concat({"database: ", error.what()}));
}

template <typename Call>
decltype(auto) translating_errors(Call call) {
  errno = 0;
  try {
    return call();
  } catch (const SQLite::Exception& error) {
    throw_translated(error);
  }
}

struct Binder {
  SQLite::Statement& statement;
  int index;

  void operator()(std::monostate /*null*/) const { statement.bind(index); }
  void operator()(std::int64_t number) const { statement.bind(index, number); }
  void operator()(std::string_view text) const { statement.bind(index, std::string(text)); }
  void operator()(Blob blob) const {
    // A null pointer would bind NULL.
    statement.bind(index, blob.bytes.empty() ? "" : blob.bytes.data(),
                   static_cast<int>(blob.bytes.size()));
  }
};

/// Returns SQL such as "INSERT INTO jobs (key,platform) VALUES (?,?)".
std::string insertion_sql(std::string_view verb, std::string_view table,
                          Connection::Columns columns) {
  std::string sql = concat({verb, " INTO ", table, " ("});
  for (const ColumnValue& each : columns) sql.append(each.column).push_back(',');
  sql.back() = ')';
  sql += " VALUES (?";
  for (std::size_t i = 1; i < columns.size(); ++i) sql += ",?";
  sql += ')';
  return sql;
}

}  // namespace

Rows::~Rows() { statement_.tryReset(); }

bool Rows::next() {
  column_ = 0;
  return translating_errors([this] { return statement_.executeStep(); });
}

std::int64_t Rows::integer() { return statement_.getColumn(column_++).getInt64(); }

std::optional<std::int64_t> Rows::optional_integer() {
  const SQLite::Column column = statement_.getColumn(column_++);
  return column.isNull() ? std::nullopt : std::optional(column.getInt64());
}

std::optional<Time> Rows::optional_time() {
  const auto seconds = optional_integer();
  return seconds ? std::optional(Time(std::chrono::seconds(*seconds))) : std::nullopt;
}

std::string_view Rows::bytes() {
  const SQLite::Column column = statement_.getColumn(column_++);
  const auto* data = static_cast<const char*>(column.getBlob());
  return {data, static_cast<std::size_t>(column.getBytes())};
}

std::vector<RowId> read_ids(Rows rows) {
  std::vector<RowId> ids;
  while (rows.next()) ids.push_back(rows.integer());
  return ids;
}

Connection::Connection(const std::filesystem::path& file, Access access) {
  // SQLite would take a global lock to count each allocation, and nothing reads the counts.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  constexpr int busy_timeout_ms = 10'000;
  const int flags = access == Access::write ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
  database_ = translating_errors([&] {
    return std::make_unique<SQLite::Database>(file.string(), flags | SQLITE_OPEN_NOMUTEX,
                                              busy_timeout_ms);
  });
}

Connection::~Connection() = default;

SQLite::Statement& Connection::prepare(std::string_view sql) {
  auto found = prepared_.find(sql);
  if (found == prepared_.end()) {
    std::string text(sql);
    if (rewrite_) rewrite_(text);
    auto statement = std::make_unique<SQLite::Statement>(*database_, text);
    found = prepared_.emplace(sql, std::move(statement)).first;
  }
  return *found->second;
}

Rows Connection::query(std::string_view sql, std::span<const SqlValue> values) {
  return translating_errors([&] {
    SQLite::Statement& statement = prepare(sql);
    int index = 0;
    for (const SqlValue& value : values) std::visit(Binder{statement, ++index}, value.value);
    return Rows(statement);
  });
}

std::optional<std::int64_t> Connection::integer(std::string_view sql, Values values) {
  Rows rows = query(sql, values);
  return rows.next() ? rows.optional_integer() : std::nullopt;
}

void Connection::execute(std::string_view sql, Values values) {
  for (Rows rows = query(sql, values); rows.next();) {
  }
}

RowId Connection::insert(std::string_view sql, Values values) {
  execute(sql, values);
  return database_->getLastInsertRowid();
}

RowId Connection::insert_row(std::string_view table, Columns columns) {
  write_row(insertion_sql("INSERT", table, columns), columns);
  return database_->getLastInsertRowid();
}

void Connection::replace_row(std::string_view table, Columns columns) {
  write_row(insertion_sql("REPLACE", table, columns), columns);
}

void Connection::update_row(std::string_view table, RowId id, Columns columns) {
  std::string assignments;
  for (const ColumnValue& each : columns) extend(assignments, ", ", concat({each.column, " = ?"}));
  write_row(concat({"UPDATE ", table, " SET ", assignments, " WHERE id = ?"}), columns, id);
}

void Connection::write_row(std::string_view sql, Columns columns, std::optional<RowId> id) {
  translating_errors([&] {
    SQLite::Statement& statement = prepare(sql);
    int index = 0;
    for (const ColumnValue& each : columns) {
      std::visit(Binder{statement, ++index}, each.value.value);
    }
    if (id) statement.bind(++index, *id);
    Rows(statement).next();
  });
}

void Connection::run_script(const std::string& sql) {
  translating_errors([&] { return database_->exec(sql); });
}

void Connection::set_deadline(Deadline deadline) {
  constexpr int steps_between_checks = 1000;
  const auto has_passed = [](void* time) -> int {
    return static_cast<int>(std::chrono::steady_clock::now() > **static_cast<Deadline*>(time));
  };
  deadline_ = deadline;
  sqlite3_progress_handler(database_->getHandle(), deadline ? steps_between_checks : 0, has_passed,
                           &deadline_);
}

bool Connection::in_transaction() const {
  return sqlite3_get_autocommit(database_->getHandle()) == 0;
}

std::uint64_t Connection::pages_spilled() const {
  int count = 0;
  int highest = 0;
  sqlite3_db_status(database_->getHandle(), SQLITE_DBSTATUS_CACHE_SPILL, &count, &highest,
                    /*resetFlg=*/0);
  return static_cast<std::uint64_t>(count);
}

void Conditions::add(std::string_view condition, Connection::Values values) {
  extend(sql_, " AND ", condition);
  values_.insert(values_.end(), values);
}

void Conditions::add(const Conditions& others) {
  extend(sql_, " AND ", others.sql_);
  values_.insert(values_.end(), others.values_.begin(), others.values_.end());
}

void Conditions::add_if(std::string_view condition, const std::string& value) {
  if (!value.empty()) add(condition, {value});
}

Rows Conditions::query(Connection& connection, std::string_view head, std::string_view tail) const {
  return connection.query(concat({head, " WHERE ", sql_, " ", tail}), values_);
}

}  // namespace faultline

#include "store/admin/maintenance.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <array>

#include "base/file.h"
#include "faultline/error.h"
#include "store/db/migrations.h"
#include "store/runs/log_text.h"

namespace faultline {
namespace {

constexpr std::size_t max_faults_per_check = 100;

/// Each query returns one sentence for every fault that it finds.
constexpr std::array<std::string_view, 6> fault_queries{
    "SELECT 'SQLite: ' || integrity_check FROM pragma_integrity_check WHERE integrity_check != 'ok'",
    R"(SELECT format('a row of %s points to none in %s', "table", parent) FROM pragma_foreign_key_check)",
    R"(
      SELECT format('run %d does not have its %d failures', id, failure_count) FROM runs r
      WHERE failure_count != (SELECT count(*) FROM failures WHERE run_id = r.id))",
    R"(
      SELECT format('run %d has failed tests and no results', id) FROM runs r
      WHERE EXISTS (SELECT 1 FROM failures WHERE run_id = r.id AND test_id)
        AND NOT EXISTS (SELECT 1 FROM results WHERE run_id = r.id))",
    R"(
      SELECT format('cluster %016x has lost its founding message', public_id) FROM clusters
      WHERE founder_id NOT IN (SELECT id FROM messages))",
    R"(
      SELECT format('cluster %016x is not the sum of its daily counts', public_id) FROM clusters c
      WHERE c.failures != (
        SELECT total(d.failures) FROM signatures s
        CROSS JOIN messages m ON m.signature_id = s.id
        CROSS JOIN daily_counts d ON d.message_id = m.id
        WHERE s.cluster_id = c.id))"};

bool is_log_whole(Connection& database, RowId run, std::int64_t lines) try {
  LogText text(run, 1, INT64_MAX);
  for (std::string_view piece; !(piece = text.read(database)).empty();) {
    lines -= std::ranges::count(piece, '\n');
  }
  return lines == 0;
} catch (const Error&) {
  return false;
}

}  // namespace

void back_up(const std::filesystem::path& database, const std::filesystem::path& copy) {
  if (std::filesystem::exists(copy)) {
    throw Error(Error::Code::conflict, copy.string() + " exists already");
  }
  Connection source(database, Connection::Access::read);
  require_readable_schema(source, database);
  const std::filesystem::path unfinished = std::filesystem::absolute(copy) += ".unfinished";
  const File file = File::open(unfinished, O_RDWR | O_CREAT | O_TRUNC);
  try {
    std::filesystem::permissions(unfinished, std::filesystem::status(database).permissions());
    source.execute("VACUUM INTO ?", {unfinished.string()});
    file.sync();
  } catch (...) {
    std::filesystem::remove(unfinished);
    throw;
  }
  std::filesystem::rename(unfinished, copy);
  File::open(unfinished.parent_path(), O_RDONLY).sync();
}

Examination examine(Connection& database) {
  Examination result;
  try {
    for (const std::string_view sql : fault_queries) {
      Rows rows = database.query(sql);
      for (std::size_t count = 0; count < max_faults_per_check && rows.next(); ++count) {
        result.faults.push_back(rows.text());
      }
    }
    std::size_t broken_logs = 0;
    for (Rows row = database.query("SELECT id, lines FROM runs"); row.next(); ++result.runs) {
      const RowId run = row.integer();
      if (!is_log_whole(database, run, row.integer()) && ++broken_logs <= max_faults_per_check) {
        result.faults.push_back(fmt::format("the log of run {} is not whole", run));
      }
    }
  } catch (const Error& error) {
    result.faults.emplace_back(error.what());
  }
  return result;
}

}  // namespace faultline

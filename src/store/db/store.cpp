#include "store/db/store.h"

#include <fcntl.h>
#include <sys/file.h>

#include <utility>

#include "faultline/error.h"
#include "store/db/disk_room.h"
#include "store/db/hidden_run_filter.h"
#include "store/db/migrations.h"

namespace faultline {

Store::Snapshot::Snapshot(Store& store, Deadline deadline, HiddenRuns hidden) : store_(store) {
  begin();
  if (hidden == HiddenRuns::filtered_out && has_hidden_runs(*connection_)) {
    end();
    is_filtered_ = true;
    begin();
  }
  connection_->set_deadline(deadline);
}

Store::Snapshot::~Snapshot() {
  try {
    end();
  } catch (const std::exception&) {
    connection_.reset();  // the next reader opens a sound one
  }
}

void Store::Snapshot::begin() {
  {
    const std::scoped_lock lock(store_.readers_mutex_);
    auto& idle = is_filtered_ ? store_.idle_filtered_readers_ : store_.idle_readers_;
    if (!idle.empty()) {
      connection_ = std::move(idle.back());
      idle.pop_back();
    }
  }
  if (!connection_) {
    connection_ = std::make_unique<Connection>(store_.file_, Access::read);
    if (!store_.can_write()) add_missing_tables(*connection_, store_.file_);
    if (is_filtered_) filter_out_hidden_runs(*connection_);
  }
  connection_->execute("BEGIN");
}

void Store::Snapshot::end() {
  connection_->set_deadline({});
  connection_->execute("ROLLBACK");
  const std::scoped_lock lock(store_.readers_mutex_);
  auto& idle = is_filtered_ ? store_.idle_filtered_readers_ : store_.idle_readers_;
  idle.push_back(std::exchange(connection_, nullptr));
}

Store::Store(const std::filesystem::path& file, Access access)
    : file_(std::filesystem::absolute(file)) {
  if (access == Access::read) {
    if (!std::filesystem::is_regular_file(file_)) {
      throw Error(Error::Code::not_found, "there is no database at " + file.string());
    }
    Connection connection(file_, Access::read);
    require_readable_schema(connection, file);
    return;
  }
  lock_ = File::open(file, O_RDWR | O_CREAT);
  if (::flock(lock_->descriptor(), LOCK_EX | LOCK_NB) != 0) {
    throw Error(Error::Code::conflict, "another process is writing " + file.string() +
                                           "; if it is `faultline serve`, use --server URL");
  }
  disk_ = std::make_unique<DiskRoom>(file_);
  writer_ = std::make_unique<Connection>(file_, Access::write);
  migrate(*writer_, file);
  writer_->run_script(R"(
      PRAGMA synchronous = FULL;
      PRAGMA foreign_keys = ON;
      PRAGMA temp_store = MEMORY;
      PRAGMA journal_size_limit = 67108864;  -- 64 MiB
      PRAGMA secure_delete = ON;
      PRAGMA busy_timeout = 2000             -- milliseconds
  )");
  // A negative size is in KiB.
  writer_->run_script("PRAGMA cache_size = -" + std::to_string(cache_bytes / 1024));
  disk_->keep_reserve();
}

Store::~Store() = default;

Connection& Store::require_writer() {
  if (!writer_) throw Error(Error::Code::conflict, "the database is open for reading only");
  return *writer_;
}

void Store::write(const std::function<void(Connection&)>& work) {
  require_writer();
  Write own{&work};
  {
    const std::scoped_lock lock(queue_mutex_);
    queue_.push_back(&own);
  }
  // Whoever gets the writer commits for all who are waiting.
  const std::scoped_lock writing(writer_mutex_);
  if (!own.is_done) {
    std::vector<Write*> batch;
    {
      const std::scoped_lock lock(queue_mutex_);
      batch.swap(queue_);
    }
    commit(batch);
  }
  if (own.error) std::rethrow_exception(own.error);
}

void Store::write_deferred(const std::function<void(Connection&)>& work) {
  Connection& writer = require_writer();
  const std::scoped_lock writing(writer_mutex_);
  if (deferred_error_) std::rethrow_exception(deferred_error_);
  try {
    if (!std::exchange(has_deferred_, true)) writer.execute("BEGIN IMMEDIATE");
    work(writer);
  } catch (...) {
    abandon_deferred();
    throw;
  }
}

void Store::commit_deferred() {
  const std::scoped_lock writing(writer_mutex_);
  end_deferred();
  if (deferred_error_) std::rethrow_exception(deferred_error_);
}

void Store::end_deferred() {
  if (!std::exchange(has_deferred_, false)) return;
  try {
    writer_->execute("COMMIT");
    ++deferred_commits_;
  } catch (...) {
    abandon_deferred();
  }
}

void Store::abandon_deferred() {
  deferred_error_ = std::current_exception();
  has_deferred_ = false;
  ++rollbacks_;
  try {
    if (writer_->in_transaction()) writer_->execute("ROLLBACK");
  } catch (const Error&) {
    return;  // the next write finds the transaction open, and reports it
  }
}

std::uint64_t Store::require_room() {
  require_writer();
  if (disk_->is_log_too_large() || !disk_->keep_reserve()) checkpoint();
  disk_->require_room();
  return disk_->free_bytes();
}

bool Store::checkpoint() {
  const std::scoped_lock writing(writer_mutex_);
  end_deferred();
  const bool is_empty = empty_log();
  disk_->keep_reserve();
  return is_empty;
}

bool Store::empty_log() { return writer_->integer("PRAGMA wal_checkpoint(TRUNCATE)") == 0; }

void Store::commit(const std::vector<Write*>& batch) {
  for (Write* write : batch) write->is_done = true;
  end_deferred();
  try {
    writer_->execute("BEGIN IMMEDIATE");
    for (Write* write : batch) (*write->work)(*writer_);
    writer_->execute("COMMIT");
    return;
  } catch (...) {
    batch.front()->error = std::current_exception();
  }
  ++rollbacks_;
  try {
    if (writer_->in_transaction()) writer_->execute("ROLLBACK");
  } catch (const Error&) {
    for (Write* write : batch) write->error = std::current_exception();
    return;
  }
  if (batch.size() == 1) return;
  // Any write may have caused the failure. Run each alone, so that it gets only its own error.
  batch.front()->error = nullptr;
  for (Write* write : batch) commit({write});
}

}  // namespace faultline

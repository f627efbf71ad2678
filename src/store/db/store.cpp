#include "store/db/store.h"

#include <fcntl.h>
#include <sys/file.h>

#include "faultline/error.h"
#include "store/db/migrations.h"

namespace faultline {

Store::Snapshot::Snapshot(Store& store, Deadline deadline) : store_(store) {
  {
    const std::scoped_lock lock(store.readers_mutex_);
    if (!store.idle_readers_.empty()) {
      connection_ = std::move(store.idle_readers_.back());
      store.idle_readers_.pop_back();
    }
  }
  if (!connection_) {
    connection_ = std::make_unique<Connection>(store.file_, Access::read);
    if (!store.can_write()) add_missing_tables(*connection_, store.file_);
  }
  connection_->execute("BEGIN");
  connection_->set_deadline(deadline);
}

Store::Snapshot::~Snapshot() {
  try {
    connection_->set_deadline({});
    connection_->execute("ROLLBACK");
    const std::scoped_lock lock(store_.readers_mutex_);
    store_.idle_readers_.push_back(std::move(connection_));
  } catch (const std::exception&) {
    connection_.reset();  // the next reader opens a sound one
  }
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
  writer_ = std::make_unique<Connection>(file_, Access::write);
  migrate(*writer_, file);
  writer_->run_script(R"(
      PRAGMA synchronous = FULL;
      PRAGMA foreign_keys = ON;
      PRAGMA cache_size = -32768;            -- negative means KiB, so 32 MiB
      PRAGMA journal_size_limit = 67108864;  -- 64 MiB
      PRAGMA secure_delete = ON;
      PRAGMA busy_timeout = 2000             -- milliseconds
  )");
}

void Store::write(const std::function<void(Connection&)>& work) {
  if (!writer_) throw Error(Error::Code::conflict, "the database is open for reading only");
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

bool Store::checkpoint() {
  const std::scoped_lock writing(writer_mutex_);
  return writer_->integer("PRAGMA wal_checkpoint(TRUNCATE)") == 0;
}

void Store::commit(const std::vector<Write*>& batch) {
  for (Write* write : batch) write->is_done = true;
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

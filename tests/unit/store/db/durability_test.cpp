#include <fcntl.h>
#include <fstream>
#include <random>
#include <set>

#include "faultline/error.h"
#include "parsers/input/archive.h"
#include "store/admin/maintenance.h"
#include "store/runs/runs.h"
#include "tests/support/api.h"
#include "tests/support/faulty_disk.h"

namespace faultline {
namespace {

/// Opens a database of the first release, which migrates it; then stores, re-clusters and removes.
class Workload {
 public:
  explicit Workload(std::filesystem::path file) : file_(std::move(file)) {
    const File packed = File::open(FAULTLINE_SOURCE "/tests/data/schema-1.db.zst", O_RDONLY);
    Archive archive(packed.descriptor());
    archive.next_entry();
    std::filesystem::create_directories(file_.parent_path());
    std::ofstream unpacked(file_);
    for (std::string_view bytes; !(bytes = archive.read()).empty();) unpacked << bytes;
  }

  /// A step that fails is done again, as a client would, and must then work.
  void run() {
    std::optional<Service> service;
    twice([&] { service.emplace(file_, Store::Access::write); });
    for (const std::string commit : {"kept", "erased", "expired", "last"}) {
      twice([&] { store(*service, commit); });
    }
    twice([&] {
      service->start_reclustering({});
      service->wait_for_reclustering();
    });
    twice([&] {
      for (const RowId run : find_runs(*service->read(), {.commit = "erased"}, 1)) {
        service->erase(run);
      }
    });
    twice([&] { service->prune({.age = std::chrono::days(15'000)}); });
  }

  const std::set<std::string>& acknowledged() const { return acknowledged_; }

 private:
  static void twice(const std::function<void()>& step) {
    try {
      step();
    } catch (const Error&) {
      step();
    }
  }

  void store(Service& service, const std::string& commit) {
    const File log = File::temporary(file_.parent_path());
    log.write_at(0, pytest_log({"test_a", "test_b - KeyError: '" + commit + "'"}));
    RunFields fields{.job = "unit", .commit = commit};
    if (commit == "expired") fields.set("started_at", "1971-01-01");
    service.ingest(log.descriptor(), fields);
    if (!commit.starts_with('e')) acknowledged_.insert(commit);
  }

  std::filesystem::path file_;
  std::set<std::string> acknowledged_{"c1", "c2"};
};

void expect_whole(const std::filesystem::path& file, const std::set<std::string>& commits) {
  Store store(file, Store::Access::write);
  EXPECT_THAT(examine(*store.read()).faults, IsEmpty()) << file;
  for (const std::string& commit : commits) {
    EXPECT_EQ(find_runs(*store.read(), {.commit = commit}, 9).size(), 1)
        << commit << " in " << file;
  }
}

using Durability = ApiTest;

TEST_F(Durability, NoFailedWriteOrPowerCutLosesAnAcknowledgedLog) {
  const int stride = ::secure_getenv("FAULTLINE_SOAK") != nullptr ? 1 : 23;
  std::minstd_rand chance(7);
  int failing = 1;
  for (;; failing += stride) {
    SCOPED_TRACE("operation " + std::to_string(failing));
    const std::filesystem::path trial = folder() / "trial";
    Workload workload(trial / "live/ci.db");
    std::optional<std::set<std::string>> acknowledged_at_fault;
    {
      FaultyDisk disk;
      disk.before_operation = [&, count = 0]() mutable {
        if (++count != failing) return SQLITE_OK;
        acknowledged_at_fault = workload.acknowledged();
        disk.cut_power(trial / "synced", [] { return false; });
        disk.cut_power(trial / "scattered", [&] { return chance() % 2 == 0; });
        return failing % 2 == 0 ? SQLITE_FULL : SQLITE_IOERR;
      };
      workload.run();
      disk.cut_power(trial / "afterwards", [] { return false; });
    }
    if (!acknowledged_at_fault) break;
    for (const auto* image : {"synced", "scattered"}) {
      expect_whole(trial / image / "ci.db", *acknowledged_at_fault);
    }
    for (const auto* image : {"live", "afterwards"}) {
      expect_whole(trial / image / "ci.db", workload.acknowledged());
    }
    std::filesystem::remove_all(trial);
  }
  EXPECT_GT(failing, 200);
  RecordProperty("operations", failing);
}

}  // namespace
}  // namespace faultline

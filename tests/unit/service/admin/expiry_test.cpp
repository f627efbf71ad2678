#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "base/crypto.h"
#include "store/admin/maintenance.h"
#include "store/runs/runs.h"
#include "tests/support/api.h"
#include "tests/support/faulty_disk.h"

namespace faultline {
namespace {

class Expiry : public ApiTest {
 protected:
  std::int64_t count_noise() {
    return (*service().read()).integer("SELECT count(*) FROM noise").value();
  }
};

TEST_F(Expiry, KnownNoiseGoesWithTheRunsThatItWasLearntFrom) {
  const std::string log = "error: cannot reach the cache, building without it\n";
  post_log(log, "job=retired&outcome=passed&started_at=2020-01-01");
  post_log(log, "job=current&outcome=passed&started_at=2020-01-01");
  post_log(log, "job=current&outcome=passed");
  recluster();
  ASSERT_EQ(count_noise(), 2);
  call("POST", "/prune?keep_days=30");
  EXPECT_EQ(count_noise(), 1);
  call("DELETE", "/runs/3");
  EXPECT_EQ(count_noise(), 0);
}

TEST_F(Expiry, TakesSmallerStepsUnderAQuotaThatTheFileSystemDoesNotReport) {
  const std::filesystem::path file = folder() / "quota.db";
  FaultyDisk disk;
  Service limited(file, Store::Access::write);
  // A log that does not compress, so that it takes many more pages than the quota has room for.
  std::string log;
  for (int line = 0; line < 2000; ++line) {
    for (int part = 0; part < 100; ++part) log += to_hex(sha256(std::to_string(line * 100 + part)));
    log += '\n';
  }
  const File upload = File::temporary(folder());
  upload.write_at(0, log);
  RunFields fields;
  fields.set("started_at", "2020-01-01");
  limited.ingest(upload.descriptor(), fields);

  // The quota shows itself once. From when the log is next emptied, it must stay small.
  constexpr std::uintmax_t room_for_the_log = 3'000'000;
  bool has_refused = false;
  std::optional<std::uintmax_t> largest_log;
  disk.before_operation = [&] {
    const std::uintmax_t size = std::filesystem::file_size(file.string() + "-wal");
    if (size == 0 || largest_log) largest_log = std::max(size, largest_log.value_or(0));
    return std::exchange(has_refused, true) ? SQLITE_OK : SQLITE_FULL;
  };
  EXPECT_EQ(limited.prune({.age = std::chrono::days(30)}), 1);
  disk.before_operation = [] { return SQLITE_OK; };
  EXPECT_THAT(largest_log.value_or(0),
              testing::AllOf(testing::Gt(0), testing::Lt(room_for_the_log)));
  EXPECT_EQ(count_runs(*limited.read()), 0);
  EXPECT_THAT(examine(*limited.read()).faults, IsEmpty());
}

}  // namespace
}  // namespace faultline

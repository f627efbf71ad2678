#include <fstream>
#include <sstream>

#include "base/crypto.h"
#include "store/admin/maintenance.h"
#include "store/admin/removal.h"
#include "tests/support/api.h"

namespace faultline {
namespace {

class Removal : public ApiTest {
 protected:
  void TearDown() override { EXPECT_THAT(examine(*service().read()).faults, IsEmpty()); }

  /// The database's files, as they are on disk.
  std::string bytes_on_disk() const {
    std::ostringstream bytes;
    for (const std::string suffix : {"", "-wal"}) {
      const std::ifstream file(database().string() + suffix);
      if (std::filesystem::file_size(database().string() + suffix) > 0) bytes << file.rdbuf();
    }
    return bytes.str();
  }
};

TEST_F(Removal, AgeKeepsCountsAndDecisions) {
  post_log(
      pytest_log({"test_a - OSError: port 4001 is busy", "test_b - OSError: port 4002 is busy"}),
      "started_at=2020-01-01");
  post_log(pytest_log({"test_c - KeyError: 'rate'"}));
  const std::string cluster = "/clusters/" + get("/clusters")["/items/0/id"];
  call("POST", cluster + "/decisions?action=title&value=Ports");
  EXPECT_EQ(call("POST", "/prune?keep_days=30")["/runs_removed"], "1");
  recluster();
  EXPECT_THAT(get("/runs").each("/id"), ElementsAre("2"));
  EXPECT_EQ(get(cluster)["/days"], R"([{"day":"2020-01-01","failures":2}])");
  post_log(pytest_log({"test_a - OSError: port 4003 is busy"}));
  EXPECT_EQ(get(cluster)["/title"], "Ports");
  EXPECT_EQ(get(cluster)["/failures"], "3");
}

TEST_F(Removal, SizeRemovesTheOldestAndGivesSpaceBack) {
  const std::uint64_t limit = bytes_in_use(*service().read()) + 700'000;
  for (int run = 0; run < 10; ++run) {
    std::string log;
    for (int line = 0; line < 4000; ++line) {
      log += to_hex(sha256(std::to_string(run * 4000 + line))) + "\n";
    }
    post_log(log);
  }
  ASSERT_GT(bytes_on_disk().size(), limit + 400'000);
  call("POST", "/prune?keep_bytes=" + std::to_string(limit));
  EXPECT_LE(bytes_on_disk().size(), limit);
  EXPECT_THAT(get("/runs").each("/id"),
              testing::AllOf(testing::Contains("9"), testing::Not(testing::Contains("1"))));
}

TEST_F(Removal, ErasingLeavesNoTraceOfASecret) {
  post_log(pytest_log({"test_login[swordfish] - ValueError: swordfish is wrong",
                       "test_a - OSError: cannot open /swordfish/a.db now"}));
  post_log(pytest_log({"test_a - OSError: cannot open /tmp/a.db now"}));
  for (const std::string& cluster : get("/clusters").each("/id")) {
    call("POST", "/clusters/" + cluster + "/decisions?action=resolve");
  }
  ASSERT_TRUE(contains(bytes_on_disk(), "swordfish"));
  EXPECT_EQ(call("DELETE", "/runs/1").status, 200);
  EXPECT_FALSE(contains(bytes_on_disk(), "swordfish"));
  EXPECT_THAT(get("/clusters").each("/title"), ElementsAre("OSError: cannot open /tmp/a.db now"));
  EXPECT_THAT(get("/clusters").each("/failures"), ElementsAre("1"));
  EXPECT_EQ(get("/decisions").each("/id").size(), 1);
  EXPECT_EQ(post_log(pytest_log({"test_b - ValueError: swordfish is wrong"})).status, 201);
  recluster();
}

TEST_F(Removal, AMergedClusterOutlivesEitherHalf) {
  post_log(pytest_log({"test_a - KeyError: 'swordfish'"}));
  post_log(pytest_log({"test_b - OSError: the disk is gone"}));
  const std::vector<std::string> ids = get("/clusters").each("/id");
  call("POST", "/clusters/" + ids[0] + "/decisions?action=merge&value=" + ids[1]);
  call("DELETE", "/runs/1");
  recluster();
  EXPECT_THAT(get("/clusters").each("/title"), ElementsAre("OSError: the disk is gone"));
  EXPECT_FALSE(contains(bytes_on_disk(), "swordfish"));
  call("DELETE", "/runs/2");
  EXPECT_THAT(get("/clusters").each("/id"), IsEmpty());
}

TEST_F(Removal, AnotherPartOfTheJobTakesOverTheCount) {
  for (const std::string note : {"a\n", "b\n", "c\n"}) {
    post_log(note + pytest_log({"test_a - KeyError: 'rate'"}), "job=unit&commit=c1");
  }
  call("DELETE", "/runs/1");
  EXPECT_THAT(get("/clusters").each("/failures"), ElementsAre("1"));
  EXPECT_THAT(get("/tests/history?name=test_a").each("/run"), ElementsAre("2"));
}

}  // namespace
}  // namespace faultline

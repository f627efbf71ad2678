#include "base/text.h"
#include "tests/support/api.h"

namespace faultline {
namespace {

class Paging : public ApiTest, public testing::WithParamInterface<std::string_view> {};

TEST_P(Paging, GivesEachItemOnce) {
  for (const std::string name : {"cone", "door", "glaze"}) {
    const std::string job = "job=unit&commit=" + name;
    const std::string failure = concat({"test_", name, " - ImportError: no module named ", name});
    post_log(pytest_log({failure, "test_heat[1]", "test_heat[2]"}), job);
    post_log("all done\n", job + "&attempt=2&outcome=passed");
    post_log("all done\n", "project=" + name);
    call("POST", "/quarantines?reason=slow&test=test_" + name);
  }
  const std::string list(GetParam());
  const std::vector<std::string> whole = get(list).each("");
  ASSERT_GE(whole.size(), 3);

  std::vector<std::string> paged;
  for (std::string cursor; cursor != "null";) {
    const Answer page = get(concat({list, "&limit=1&cursor=", cursor}));
    ASSERT_EQ(page.each("").size(), 1);
    paged.push_back(page["/items/0"]);
    cursor = page["/next"];
  }
  EXPECT_EQ(paged, whole);
}

INSTANTIATE_TEST_SUITE_P(Lists, Paging,
                         testing::Values("/runs?", "/clusters?", "/projects?", "/quarantines?",
                                         "/similar?q=no+module+named", "/tests?", "/tests/flaky?",
                                         "/tests/ranking?", "/tests/family?name=test_heat"));

}  // namespace
}  // namespace faultline

#include "base/text.h"
#include "tests/support/api.h"

namespace faultline {
namespace {

class Toolchains : public ApiTest {
 protected:
  /// An empty `error` makes a build that passed.
  void build(std::string_view software, std::string_view toolchain, std::string_view error,
             std::string_view fields = "label=version:1.0") {
    post_log(concat({"compiling\n", error, "\n"}),
             concat({"job=", software, "&label=toolchain:", toolchain,
                     "&outcome=", error.empty() ? "passed" : "failed",
                     "&started_at=", std::to_string(++clock_), "&", fields}));
  }

 private:
  std::int64_t clock_ = 1'700'000'000;
};

constexpr std::string_view lacks_header =
    "main.c:3:10: fatal error: rpc.h: No such file or directory";

TEST_F(Toolchains, TheSameErrorInManyPackagesIsOneProblem) {
  build("kiln", "old", "");
  build("kiln", "new", lacks_header);
  build("glaze", "new", "src/net/io.c:71:10: fatal error: rpc.h: No such file or directory");
  build("clay", "new", "main.c:9:1: error: expected ';' before '}' token");
  build("wheel", "new", "");
  const Answer answer = get("/toolchains?toolchain=new");
  EXPECT_THAT(answer.each("/failures", "/problems"), ElementsAre("2", "1"));
  EXPECT_THAT(answer.each("/software"), ElementsAre("glaze", "kiln", "clay"));
  EXPECT_EQ(answer["/items/1/problem"], answer["/problems/0/id"]);
  EXPECT_EQ(answer["/items/1/passes_with/toolchain"], "old");
  EXPECT_EQ(answer["/items/0/passes_with"], "null");
  EXPECT_THAT(answer.each("/packages", "/toolchains"), ElementsAre("4", "1"));
  EXPECT_THAT(answer.each("/failed", "/toolchains"), ElementsAre("3", "0"));

  const Answer last = get("/toolchains?cursor=" + get("/toolchains?limit=2")["/next"]);
  EXPECT_THAT(last.each("/software"), ElementsAre("clay"));
  EXPECT_THAT(last.each("/id", "/problems"), ElementsAre(answer["/problems/1/id"]));
}

TEST_F(Toolchains, OnlyALaterBuildOfTheSamePackageClearsAFailure) {
  build("kiln", "new", lacks_header);
  build("kiln", "new", lacks_header);
  build("kiln", "old", "");
  build("kiln", "new", "", "label=version:2.0");
  build("kiln", "new", "", "label=version:1.0&label=versionsuffix:-CUDA");
  build("kiln", "new", "", "label=version:1.0&platform=aarch64");
  build("kiln", "new", "", "label=version:1.0&project=other");
  post_log("done\n",
           "job=kiln&label=toolchain:new&label=version:1.0&outcome=passed&started_at=1600000000");
  post_log("who knows\n", "job=kiln&label=toolchain:new&label=version:1.0");
  EXPECT_THAT(get("/toolchains").each("/run"), ElementsAre("2"));
  build("kiln", "new", "");
  EXPECT_THAT(get("/toolchains").each("/run"), IsEmpty());
}

TEST_F(Toolchains, SeveralCanBeChosenAndOtherRunsAreLeftOut) {
  for (const std::string_view toolchain : {"GCCcore-13", "foss-2024a", "foss-2023a"}) {
    build("kiln", toolchain, lacks_header);
  }
  post_log(lacks_header, "job=unit&label=toolchains");
  EXPECT_THAT(get("/toolchains?toolchain=foss-2024a,GCCcore-13").each("/toolchain"),
              ElementsAre("foss-2024a", "GCCcore-13"));
  EXPECT_EQ(get("/toolchains").each("/run").size(), 3);
  EXPECT_THAT(get("/toolchains?toolchain=foss").each("/run"), IsEmpty());
}

}  // namespace
}  // namespace faultline

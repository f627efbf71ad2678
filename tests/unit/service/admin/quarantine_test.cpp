#include "base/text.h"
#include "store/history/quarantines.h"
#include "tests/support/api.h"

namespace faultline {
namespace {

class Quarantines : public ApiTest {
 protected:
  void flake(const std::vector<std::string>& results, const std::string& fields) {
    post_log(pytest_log(results), "job=unit&platform=linux-x86_64&" + fields);
    post_log("all done\n", "job=unit&platform=linux-x86_64&attempt=2&outcome=passed&" + fields);
  }
  std::string pytorch_file() { return get("/quarantines/export?format=pytorch").body; }
};

TEST_F(Quarantines, AreSuggestedAfterThreeFlakesOneOfThemOnTrunk) {
  const std::vector<std::string> results{
      "Kiln::test_a - OSError: door is stuck", "Kiln::test_b - OSError: door is stuck",
      "Kiln::test_c - OSError: door is stuck", "Pot::test_d - KeyError: 'cone'"};
  for (const std::string number : {"1", "2", "3"}) {
    flake(results, concat({"pr=", number, "&commit=p", number}));
  }
  EXPECT_THAT(get("/quarantines/suggestions").each("/test", "/quarantine"), IsEmpty());
  flake(results, "branch=main&commit=c1");
  const Answer suggestions = get("/quarantines/suggestions");
  EXPECT_EQ(suggestions.each("/test", "/quarantine").size(), 4);
  EXPECT_THAT(suggestions.each("/title", "/drafts"),
              UnorderedElementsAre("DISABLED test_d (__main__.Pot)",
                                   "DISABLED MULTIPLE 3 tests with one cause"));

  EXPECT_THAT(call("POST", "/quarantines/import", suggestions["/drafts"]).each("/platforms/0"),
              ElementsAre("linux", "linux", "linux", "linux"));
  EXPECT_THAT(get("/quarantines/suggestions").each("/test", "/quarantine"), IsEmpty());
  EXPECT_EQ(get("/runs/1")["/cause/verdict"], "quarantined");
}

TEST_F(Quarantines, AReleaseIsSuggestedAfterEnoughPassesAndNoFailure) {
  restart("[verdicts]\npasses_to_release = 2");
  post_log(pytest_log({"test_a", "test_b - KeyError: 'cone'"}));
  for (const std::string test : {"test_a", "test_b"}) {
    call("POST", "/quarantines?reason=slow&test=" + test);
  }
  EXPECT_THAT(get("/quarantines/suggestions").each("/id", "/release"), IsEmpty());
  for (const std::string commit : {"c1", "c2"}) {
    post_log(pytest_log({"test_a", "test_b"}), "commit=" + commit);
  }
  EXPECT_THAT(get("/quarantines/suggestions").each("/id", "/release"), ElementsAre("1"));
}

TEST_F(Quarantines, DraftsPrintedTogetherKeepTheirOwnPlatforms) {
  const Answer added =
      call("POST", "/quarantines/import",
           "DISABLED test_x (__main__.A)\r\r---\r\rDISABLED test_y (__main__.A)\rPlatforms: mac\r");
  EXPECT_THAT(added.each("/platforms"), ElementsAre("[]", R"(["mac"])"));
}

TEST_F(Quarantines, ANameWithoutParametersCoversEveryVariant) {
  post_log(pytest_log({"test_a[x.y]", "test_a[z]", "test_b[1]", "test_b[2]"}));
  EXPECT_EQ(call("POST", "/quarantines?reason=slow&test=test_a")["/test"],
            "tests/test_shop.py::test_a");
  call("POST", "/quarantines?reason=slow&test=test_b%5B1%5D");
  const Answer run = post_log(pytest_log({"test_a[new] - KeyError: 1", "test_ab[z] - KeyError: 1",
                                          "test_b[1] - KeyError: 1", "test_b[2] - KeyError: 1"}));
  EXPECT_THAT(get("/runs/" + run["/id"]).each("/verdict", "/failures"),
              ElementsAre("quarantined", "unknown", "quarantined", "unknown"));
}

TEST_F(Quarantines, AReleaseBetweenPagesHidesNoOther) {
  post_log(pytest_log({"test_slow", "test_loud", "test_late"}));
  for (const std::string reason : {"slow", "loud", "late"}) {
    call("POST", concat({"/quarantines?test=test_", reason, "&reason=", reason}));
  }
  const Answer first = get("/quarantines?limit=1");
  call("DELETE", "/quarantines/" + first["/items/0/id"]);
  EXPECT_THAT(get("/quarantines?cursor=" + first["/next"]).each("/reason"),
              ElementsAre("loud", "late"));
}

TEST_F(Quarantines, Expire) {
  post_log(pytest_log({"test_a"}));
  EXPECT_EQ(call("POST", "/quarantines?test=test_a&reason=slow&expires=2020-01-01").status, 400);
  const Time expiry =
      parse_time(call("POST", "/quarantines?test=test_a&reason=slow")["/expires_at"]).value();
  EXPECT_EQ(list_quarantines(*service().read(), "", expiry - std::chrono::days(1)).size(), 1);
  EXPECT_EQ(list_quarantines(*service().read(), "", expiry).size(), 0);
}

TEST_F(Quarantines, EverySpellingOfPytorchsListIsImportedOnce) {
  const std::vector<std::string_view> spellings{
      R"j({"test_x (__main__.TestY)": ["7", "https://example.org/7", ["linux", "rocm"]]})j",
      R"j({"test_x (__main__.TestY)": ["https://example.org/7", ["rocm", "linux"]]})j",
      R"j([{"title": "DISABLED test_x (__main__.TestY)", "body": "platforms: linux, rocm"},
           {"title": "DISABLED test_z (__main__.TestY)", "body": null, "state": "CLOSED"}])j",
      "\xEF\xBB\xBF\r\n# DISABLED test_x (__main__.TestY)\r\n\r\nPLATFORMS: Linux,ROCm\r\n"};
  for (const std::string_view text : spellings) {
    EXPECT_EQ(call("POST", "/quarantines/import", text).status,
              text == spellings.front() ? 201 : 200)
        << text;
  }
  EXPECT_EQ(pytorch_file(),
            R"j({"test_x (__main__.TestY)":["https://example.org/7",["linux","rocm"]]})j"
            "\n");
  for (const std::string_view bad : {"Flaky test_x\n", "{\"a\": 1}", "{\"a\": []}", "[1,"}) {
    EXPECT_EQ(call("POST", "/quarantines/import", bad).status, 400) << bad;
  }
}

TEST_F(Quarantines, AnIssueCoversTheTestsThatPytorchWouldSkip) {
  call("POST", "/quarantines/import", R"j({"test_add (__main__.TestOps)": ["", []],
      "test_dim_-1_float32 (__main__.TestOps.test_dim_-1_float32)": ["", []]})j");
  for (const auto& [test, is_covered] : std::vector<std::pair<std::string, bool>>{
           {"TestOps::test_add", true},
           {"TestOpsCUDA::test_add_cuda_float32", true},
           {"TestOpsCPU::test_add_bfloat16", true},
           {"TestOps::test_dim_-1_float32", true},
           {"TestOpsCPU::test_dim_-1_float32_int64", true},
           {"TestOpsCUDA::test_add_cuda", false},
           {"TestOpsCUDA::test_add_cuda_float32_int64", false},
           {"TestOpsCUDA::test_add_out_cuda_float32", false},
           {"TestOps::test_dim_-1_float64", false},
           {"MyTestOps::test_add", false},
           {"TestOp::test_add", false},
           {"test_add", false}}) {
    const Answer run = post_log(pytest_log({test + " - KeyError: 1"}));
    EXPECT_EQ(get("/runs/" + run["/id"])["/cause/verdict"] == "quarantined", is_covered) << test;
  }
  EXPECT_THAT(pytorch_file(), HasSubstr("test_dim_-1_float32 (__main__.TestOps)"));
}

TEST_F(Quarantines, AnIssuesPlatformsAreFoundInLabelsAndJobNames) {
  struct Case {
    std::string platforms;
    std::string fields;
    bool is_covered;
  };
  int number = 0;
  for (const auto& [platforms, fields, is_covered] :
       std::vector<Case>{{"rocm", "platform=linux&label=platform:rocm", true},
                         {"rocm", "platform=linux&job=linux-jammy-ROCm-py3.10", true},
                         {"rocm", "platform=linux&job=linux-jammy-cuda", false},
                         {"dynamo_wrapped", "platform=linux&job=test+(dynamo_wrapped,+1,+3)", true},
                         {"slow", "platform=linux&job=slowest", false},
                         {"win", "job=win-vs2022", true},
                         {"win", "platform=linux&job=cross-compile-for-windows", false},
                         {"toaster", "platform=linux", true},
                         {"toaster, mac", "platform=linux", false}}) {
    const std::string test = "test_" + word_for(++number);
    call("POST", "/quarantines/import",
         concat({"DISABLED ", test, " (__main__.T)\nPlatforms: ", platforms}));
    const Answer run = post_log(pytest_log({concat({"T::", test, " - KeyError: 1"})}), fields);
    EXPECT_EQ(get("/runs/" + run["/id"])["/cause/verdict"] == "quarantined", is_covered)
        << platforms << " on " << fields;
  }
}

TEST_F(Quarantines, AnIssueIsNotReleasedWhileOneOfItsVariantsFails) {
  restart("[verdicts]\npasses_to_release = 1");
  call("POST", "/quarantines/import", "DISABLED test_add (__main__.TestOps)");
  post_log(pytest_log({"TestOpsCPU::test_add_cpu_int8"}));
  EXPECT_THAT(get("/quarantines/suggestions").each("/id", "/release"), ElementsAre("1"));
  post_log(pytest_log({"TestOpsCUDA::test_add_cuda_int8 - KeyError: 1"}));
  EXPECT_THAT(get("/quarantines/suggestions").each("/id", "/release"), IsEmpty());
}

}  // namespace
}  // namespace faultline

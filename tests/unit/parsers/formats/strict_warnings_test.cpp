#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

struct StrictRun {
  std::string_view warning;
  std::string_view location;
  std::string_view verdict;
};

TEST(StrictWarnings, AreTheCauseOnlyOnceTheToolFailsOnThem) {
  for (const auto& [warning, location, verdict] : std::initializer_list<StrictRun>{
           {"/docs/kiln.rst:14: WARNING: undefined label: 'glaze'", "/docs/kiln.rst:14",
            "build finished with problems, 1 warning (with warnings treated as errors)."},
           {"/src/kiln.py:docstring of kiln.fire:3: WARNING: bad indent", "/src/kiln.py:3",
            "build finished with problems, 1 warning (with warnings treated as errors)."},
           {"WARNING -  Doc file 'kiln.md' contains a link 'glaze.md'", "",
            "Aborted with 1 warnings in strict mode!"},
           {"/src/Kiln.java:7: warning: [rawtypes] found raw type: List", "/src/Kiln.java:7",
            "error: warnings found and -Werror specified"},
           {"[WARNING] /src/Kiln.java:[7,5] found raw type: List", "/src/Kiln.java:7",
            "[ERROR] /src/Kiln.java: warnings found and -Werror specified"},
           {"warning: variable \"cone\" is unused", "",
            "Compilation failed due to warnings while using the --warnings-as-errors option"},
           {"  3:7  warning  'cone' is never used  no-unused-vars", "",
            "ESLint found too many warnings (maximum: 0)."},
           {"[warn] src/kiln.js", "src/kiln.js",
            "[warn] Code style issues found in the above file. Run Prettier with --write to fix."},
           {"[WARNING] src/Kiln.java:[12,3] (javadoc) MissingJavadocMethod: Missing a comment.",
            "src/Kiln.java:12",
            "[ERROR] Failed to execute goal check: You have 1 Checkstyle violation. -> [Help 1]"},
           {"[WARNING] PMD Failure: shop.Kiln:9 Rule:UnusedLocalVariable Priority:3 Avoid this.",
            "",
            "[ERROR] Failed to execute goal check: You have 1 PMD violation. For more details see: "
            "/target/pmd.xml -> [Help 1]"},
           {"[WARNING] Missing header in: /src/Kiln.java", "/src/Kiln.java",
            "[ERROR] Failed to execute goal check: Some files do not have the expected license "
            "header -> [Help 1]"},
           {"[WARNING]    org.shop:glaze:jar:1.2:compile", "",
            "[ERROR] Failed to execute goal analyze: Dependency problems found -> [Help 1]"}}) {
    const std::string start = concat({"Checking\n", warning, "\n", progress_lines(100)});
    const LogReport report = triaged(concat({start, verdict, "\n"}));
    EXPECT_EQ(report.outcome, Outcome::failed) << verdict;
    EXPECT_EQ(cause_of(report).message.text, trim(warning));
    EXPECT_EQ(cause_of(report).message.location, location);
    EXPECT_EQ(triaged(start).outcome, Outcome::unknown) << warning;
  }
}

TEST(StrictWarnings, AreEachAFailureButThoseOfAnotherProgram) {
  const LogReport report = triaged(R"(
WARNING: Running pip as the 'root' user can result in broken permissions
a.c:1:1: warning: unused variable 'cone'
WARNING: html_static_path entry '_static' does not exist
/docs/kiln.rst: WARNING: document isn't included in any toctree
build finished with problems, 2 warnings (with warnings treated as errors).
)");
  EXPECT_THAT(failures_of(report),
              ElementsAre(HasSubstr("html_static_path"), HasSubstr("toctree | /docs/kiln.rst")));
}

TEST(StrictWarnings, OfAnEarlierStepAreForgotten) {
  const std::string verdict = "ESLint found too many warnings (maximum: 0).";
  EXPECT_EQ(blamed_in(actions_step("./old", "  3:7  warning  no console  no-console\n", 0) +
                      actions_step("./new", verdict + "\n", 1)),
            verdict);
}

}  // namespace
}  // namespace faultline

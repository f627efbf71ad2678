#include <filesystem>
#include <set>

#include "base/text.h"
#include "faultline/error.h"
#include "parsers/rules/rule_book.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

std::string rule_for(const RuleBook& book, std::string_view line) {
  std::vector<Prefilter::Hit> hits;
  book.prefilter().scan(line, hits);
  Triggers triggers;
  book.read_triggers(hits, triggers);
  const Rule* match = book.first_match(line, triggers);
  if (book.discounting(line, match) != nullptr) return "ignored";
  return match == nullptr ? "none" : match->id;
}

/// The catalogue as its files have it, with the examples that the build leaves out.
std::vector<Rule> rules_in_files() {
  std::vector<Rule> all;
  for (const auto& file : std::filesystem::directory_iterator(FAULTLINE_SOURCE "/parsers/rules")) {
    if (file.path().extension() != ".toml") continue;
    // A user's rules come before the catalogue's.
    const Rules both = Rules::load(file.path());
    const std::span<const Rule> rules = both.book().rules();
    std::ranges::copy(rules.first(rules.size() - Rules().book().rules().size()),
                      std::back_inserter(all));
  }
  return all;
}

TEST(Catalogue, EveryRuleWinsItsExamplesAndRejectsItsCounterexamples) {
  const Rules rules;
  std::set<std::string> ids;
  for (const Rule& rule : rules_in_files()) {
    SCOPED_TRACE(rule.id);
    EXPECT_TRUE(ids.insert(rule.id).second);
    EXPECT_EQ(rule.pattern->problem(), "");
    const bool ignores = rule.effect == Rule::Effect::harmless;
    EXPECT_EQ(rule.literals.empty(), ignores);
    EXPECT_FALSE(rule.matches.empty() || rule.rejects.empty());
    for (const std::string& line : rule.matches) {
      EXPECT_TRUE(rule.pattern->matches(line)) << line;
      EXPECT_EQ(rule_for(rules.book(), line), ignores ? "ignored" : rule.id) << line;
    }
    for (const std::string& line : rule.rejects) EXPECT_FALSE(rule.pattern->matches(line)) << line;
  }
  EXPECT_GT(ids.size(), 50);
}

TEST(Catalogue, IsEmbeddedAsItsFilesHaveIt) {
  const auto fields_of = [](const Rule& rule) {
    return std::tie(rule.effect, rule.pattern->source(), rule.literals, rule.stands_alone,
                    rule.details, rule.hint);
  };
  const std::span<const Rule> embedded = Rules().book().rules();
  const std::vector<Rule> written = rules_in_files();
  for (const Rule& rule : written) {
    const auto same = std::ranges::find(embedded, rule.id, &Rule::id);
    ASSERT_NE(same, embedded.end()) << rule.id;
    EXPECT_EQ(fields_of(*same), fields_of(rule));
  }
  EXPECT_EQ(written.size(), embedded.size());
}

ParseOptions with_rules(std::string_view toml) {
  return {.rules = Rules::parse(toml, "faultline.toml")};
}

TEST(UserRules, AddACause) {
  const auto options = with_rules(
      "[[cause]]\npattern = '^kiln is cold'\nkind = 'infrastructure'\nhint = 'Light it.'");
  const LogReport report = triaged("kiln is cold today\nerror: no pots were fired\n", options);
  EXPECT_EQ(cause_of(report).line, 1);
  EXPECT_EQ(cause_of(report).kind, Kind::infrastructure);
  EXPECT_EQ(cause_of(report).hint, "Light it.");
}

TEST(UserRules, IgnoreALine) {
  constexpr std::string_view log = "a.c:1:1: error: planted on purpose\nerror: the glaze ran\n";
  EXPECT_EQ(blamed_in(log), "a.c:1:1: error: planted on purpose");
  EXPECT_EQ(blamed_in(log, with_rules("[[ignore]]\npattern = 'on purpose'")),
            "error: the glaze ran");
  EXPECT_EQ(blamed_in("pots are heavy\nWARNING: on purpose\n",
                      with_rules("[[ignore]]\npattern = 'on purpose'")),
            "pots are heavy");
}

TEST(UserRules, AnIgnoreThatQuotesToItsEndLeavesTheOthersWorking) {
  const auto options = with_rules(R"(ignore = [{pattern = '\Q(planted)'}])");
  EXPECT_EQ(
      blamed_in("error: the glaze ran\na.c:1:1: error: (planted)\nconftest.c:1:1: error: probe\n",
                options),
      "error: the glaze ran");
}

bool are_one_cluster(std::string_view first, std::string_view second, std::string_view toml) {
  const LogReport report =
      triaged(concat({"FAILED t.py::test_a - ", first, "\nFAILED t.py::test_b - ", second, "\n"}),
              with_rules(toml));
  return report.failures.at(0).cluster == report.failures.at(1).cluster;
}

TEST(UserRules, MaskGroupAndSeparate) {
  constexpr std::string_view ash = "OSError: tenant ash is locked out, slot 1";
  constexpr std::string_view elm = "OSError: tenant elm is locked out, slot 1";
  constexpr std::string_view ash_again = "OSError: tenant ash is locked out, slot 2";
  EXPECT_FALSE(are_one_cluster(ash, elm, ""));
  EXPECT_TRUE(are_one_cluster(ash, elm, R"(mask = [{pattern = 'tenant \w+'}])"));
  EXPECT_TRUE(are_one_cluster(ash, elm, "[[group]]\nname = 'locks'\npattern = 'locked'"));
  EXPECT_TRUE(are_one_cluster(ash, ash_again, ""));
  EXPECT_FALSE(are_one_cluster(ash, ash_again, R"(separate = [{pattern = 'slot \d'}])"));
}

TEST(UserRules, AGroupTakesAMessageThatIsCut) {
  const LogReport report =
      triaged("FAILED t.py::test_a - db.OperationalError: could not connect to serve...\n",
              with_rules("[[group]]\nname = 'database down'\npattern = 'OperationalError'"));
  EXPECT_NE(cause_of(report).cluster, 0);
}

TEST(UserRules, MayFailALogWhoseTestsPassed) {
  constexpr std::string_view log =
      "==== test session starts ====\nt.py::test_a PASSED\n"
      "budget: 3 queries too many\n===== 1 passed in 0.10s =====\n";
  EXPECT_EQ(triaged(log, with_rules("[[cause]]\npattern = '^budget'")).outcome, Outcome::passed);
  EXPECT_EQ(triaged(log, with_rules("[[cause]]\npattern = '^budget'\nafter_tests = true")).outcome,
            Outcome::failed);
}

TEST(UserRules, MayBeSavedOnWindows) {
  EXPECT_EQ(
      blamed_in("cold\nwarm enough\n", with_rules("\xEF\xBB\xBF[[cause]]\r\npattern = 'cold'\r\n")),
      "cold");
}

TEST(UserRules, ABadOneIsRefusedWithItsLine) {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"[[cause]]\npattern = '(open'", "faultline.toml:2: 'pattern' is not valid RE2"},
      {"\n[[cause]]\nkind = 'lint'", "faultline.toml:2: 'pattern' is missing"},
      {"[[cause]]\npattern = 'a'\nkind = 'odd'", "faultline.toml:3: 'kind' must be"},
      {"[[cause]]\npatern = 'a'", "faultline.toml:2: unknown key 'patern'"},
      {"[[mask]]\npattern = 'a*'", "faultline.toml:2: 'pattern' matches an empty line"},
      {"[[cause]]\npattern = 'a'\nmatches = ['b']", "faultline.toml:3: 'matches'"},
      {"[cause]\npattern = 'a'", "faultline.toml:1: write it as [[cause]]"},
      {"[[causes]]", "faultline.toml:1: unknown table"},
      {"\n\npattern 'a'", "faultline.toml:3: "}};
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { with_rules(bad.first); },
                testing::ThrowsMessage<Error>(HasSubstr(bad.second)));
  }
}

}  // namespace
}  // namespace faultline

#include <map>
#include <set>

#include "base/text.h"
#include "cluster/clustering.h"
#include "cluster/noise.h"
#include "cluster/similarity.h"
#include "tests/support/logs.h"
#include "tests/support/properties.h"

namespace faultline {
namespace {

LogReport log_of(const std::vector<std::string>& messages) {
  LogReport log{.outcome = Outcome::failed};
  for (const std::string& text : messages) {
    log.failures.push_back({.test = "t.py::" + word_for(log.failures.size()), .message = {text}});
  }
  return log;
}

TEST(Clustering, DependsOnlyOnTheSetOfFailures) {
  EXPECT_TRUE(holds([] {
    // Neighbours differ by one inserted word, so these would chain if anything did.
    const auto word = rc::gen::element<std::string>("", " very", " old");
    const auto message = rc::gen::apply(
        [](const std::string& a, const std::string& b, const std::string& c) {
          return "IOError: the" + a + " kiln lost its" + b + " schedule during the" + c +
                 " night shift";
        },
        word, word, word);
    auto messages = *rc::gen::container<std::vector<std::string>>(message);
    LogReport forwards = log_of(messages);
    std::ranges::reverse(messages);
    LogReport backwards = log_of(messages);
    RC_ASSERT(triage({&forwards, 1}) == triage({&backwards, 1}));
  }));
}

TEST(Clustering, AnOutlineNeverRulesOutAMatch) {
  int matches = 0;
  EXPECT_TRUE(holds([&] {
    const auto any_signature = [] {
      const auto token = [] {
        return *rc::gen::element<std::string>("", " ash", " 'ash", " <param>", " <n>", " kiln16",
                                              " kiln32", " #28");
      };
      return Signature{.text = "OSError the door of the kiln is stuck" + token() + " on shelf" +
                               token()};
    };
    const Signature a = any_signature();
    const Signature b = any_signature();
    matches += a != b && same_cause(a, b) ? 1 : 0;
    RC_ASSERT(!same_cause(a, b) || Outline(a).may_match(Outline(b)));
  }));
  EXPECT_GT(matches, 20);
}

TEST(Clustering, JoinsEveryPairThatComparingAllPairsWould) {
  std::size_t joined = 0;
  EXPECT_TRUE(holds([&] {
    std::map<std::uint64_t, Signature> by_id;
    for (int left = 12; left > 0; --left) {
      const auto start = *rc::gen::element<std::string>("OSError: kiln rejects ", "bad glaze ");
      const auto word = *rc::gen::element<std::string>("ash", "'ash'", "elm", "cone6", "cone10");
      const auto end = *rc::gen::element<std::string>("", " again", " on shelf 4");
      const Signature signature =
          make_signature({.text = concat({start, word, end}),
                          .parameters = *rc::gen::element<std::string>("", "", "elm")},
                         {});
      by_id.emplace(signature.id, signature);
    }
    std::vector<Signature> signatures;
    signatures.reserve(by_id.size());
    for (const auto& [id, signature] : by_id) signatures.push_back(signature);
    const std::vector<std::uint64_t> placed = Clustering(*make_simd_sketcher()).place(signatures);
    const std::set<std::uint64_t> representatives(placed.begin(), placed.end());
    joined += signatures.size() - representatives.size();
    for (const std::uint64_t a : representatives) {
      for (const std::uint64_t b : representatives) {
        RC_ASSERT(a == b || !same_cause(by_id.at(a), by_id.at(b)));
      }
    }
  }));
  EXPECT_GT(joined, 100);
}

TEST(Clustering, DoesNotChain) {
  LogReport log = log_of({"IOError: the old kiln lost its schedule during the night shift",
                          "IOError: the kiln lost its schedule during the night shift",
                          "IOError: the kiln lost its schedule during the long night shift"});
  const auto clusters = triage({&log, 1});
  // The ends match only the middle, so they are together only if it represents them.
  const bool middle_represents = log.failures[1].cluster == log.failures[1].signature;
  EXPECT_EQ(log.failures[0].cluster == log.failures[2].cluster, middle_represents);
  EXPECT_EQ(clusters.size(), middle_represents ? 1 : 2);
}

TEST(Clustering, FindsTheMatchAmongThousandsThatAreAlike) {
  std::vector<std::string> messages;
  for (std::size_t i = 0; i < 2000; ++i) {
    for (const std::string_view type : {"float16", "float32"}) {
      messages.push_back(concat(
          {"RuntimeError: operator '", word_for(i), "' has no kernel on this device for ", type}));
    }
  }
  LogReport log = log_of(messages);
  EXPECT_THAT(triage({&log, 1}).size(), AllOf(testing::Ge(2000), testing::Le(2020)));
}

TEST(Clustering, TheCauseIsInTheLargestCluster) {
  LogReport log =
      log_of({"KeyError: 'cone'", "OSError: door 1 is stuck", "OSError: door 2 is stuck"});
  const auto clusters = triage({&log, 1});
  EXPECT_EQ(clusters.at(0).title, "OSError: door 1 is stuck");
  EXPECT_EQ(log.cause, 1);
}

TEST(Inference, AMissingMessageBorrowsFromItsOtherCasesOrStaysOut) {
  LogReport log{.failures = {{.test = "t.py::a[1]", .message = {"OSError: door is stuck"}},
                             {.test = "t.py::a[2]"},
                             {.test = "t.py::b"}}};
  const auto clusters = triage({&log, 1});
  EXPECT_EQ(clusters.at(0).failures, 2);
  EXPECT_EQ(clusters.at(0).inferred, 1);
  EXPECT_EQ(log.failures[2].cluster, 0);
}

TEST(Inference, AMissingMessageBorrowsFromNearlyAllOfALongList) {
  std::vector<std::string> messages(30, "OSError: door is stuck");
  messages.emplace_back();
  LogReport log = log_of(messages);
  EXPECT_EQ(triage({&log, 1}).at(0).failures, 31);
}

TEST(Inference, ACutMessageThatBeginsTwoJoinsNeither) {
  LogReport log = log_of({"OSError: the kiln door is stuck", "OSError: the kiln door is missing",
                          "OSError: the kiln door"});
  log.failures[2].message.cut = true;
  triage({&log, 1});
  EXPECT_THAT(log.failures[2].cluster,
              Not(testing::AnyOf(log.failures[0].cluster, log.failures[1].cluster)));
}

TEST(Noise, KnowsALineByItsShapeAndSurvivesStorage) {
  const auto sketcher = make_simd_sketcher();
  NoiseLearner learner(*sketcher);
  learner.add("error: telemetry to 10.0.0.7 took 30 ms");
  const Noise noise(learner.finish().bytes());
  EXPECT_TRUE(noise.contains("error: telemetry to 10.1.2.3 took 4.5 s"));
  EXPECT_FALSE(noise.contains("error: upload to 10.0.0.7 took 30 ms"));
}

}  // namespace
}  // namespace faultline

#include "parsers/input/prefilter.h"
#include "base/text.h"
#include "tests/support/logs.h"
#include "tests/support/properties.h"

namespace faultline {
namespace {

TEST(Prefilter, FindsWhatAPlainSearchFinds) {
  EXPECT_TRUE(holds([] {
    const auto text_of = [](std::size_t size) {
      return *rc::gen::container<std::string>(size, rc::gen::element('a', 'A', ':', '\xE2'));
    };
    std::vector<Prefilter::Literal> literals(5);
    for (auto& literal : literals) {
      literal = {text_of(*rc::gen::inRange(3, 16)), *rc::gen::arbitrary<bool>()};
    }
    // Chance alone would seldom make a long literal, or put one at either end.
    const std::string text = concat({literals[0].text, text_of(*rc::gen::inRange(0, 600)),
                                     to_lower(literals[1].text), literals[2].text});

    std::vector<Prefilter::Hit> hits;
    Prefilter(literals).scan(text, hits);
    RC_ASSERT(std::ranges::is_sorted(hits, {}, &Prefilter::Hit::offset));
    for (std::uint32_t i = 0; i < literals.size(); ++i) {
      const auto fold = [&](const std::string& some) {
        return literals[i].any_case ? to_lower(some) : some;
      };
      const std::string haystack = fold(text);
      const std::string needle = fold(literals[i].text);
      std::ptrdiff_t expected = 0;
      for (auto at = haystack.find(needle); at != npos; at = haystack.find(needle, at + 1)) {
        ++expected;
      }
      RC_ASSERT(std::ranges::count(hits, i, &Prefilter::Hit::literal) == expected);
    }
  }));
}

TEST(Prefilter, FindsALiteralOfAnyLengthAtAnyOffsetBetweenAnyBytes) {
  const std::string_view longest = "E:kiln✗[0] cold";
  std::vector<Prefilter::Hit> hits;
  for (std::size_t size = Prefilter::min_literal_bytes; size <= longest.size(); ++size) {
    const std::string literal(longest.substr(0, size));
    const Prefilter prefilter({{literal}});
    for (std::size_t byte = 0; byte < 256; ++byte) {
      const std::string before(byte % 37, static_cast<char>(byte));
      const std::string after(byte % 19, static_cast<char>(byte));
      prefilter.scan(concat({before, literal, after}), hits);
      ASSERT_EQ(hits.size(), 1) << size << ' ' << byte;
      EXPECT_TRUE(hits[0].offset >= before.size() && hits[0].offset < before.size() + size);
      prefilter.scan(before + literal.substr(0, size - 1), hits);
      EXPECT_TRUE(hits.empty());
    }
  }
}

TEST(Prefilter, LosesNothingWhereABatchEndsOrOverflows) {
  const Prefilter prefilter({{"aaa"}, {"aaaaaaaaaaaa"}, {"kiln"}});
  std::vector<Prefilter::Hit> hits;
  for (const std::size_t batch_end : {4096, 8192}) {
    for (std::size_t size = batch_end - 40; size < batch_end + 40; ++size) {
      prefilter.scan(std::string(size, 'a'), hits);
      ASSERT_EQ(hits.size(), (size - 2) + (size - 11)) << size;
      ASSERT_TRUE(std::ranges::is_sorted(hits, {}, &Prefilter::Hit::offset));
      for (const std::string_view after : {"", ", and many more bytes after it"}) {
        prefilter.scan(concat({std::string(size, '.'), "kiln", after}), hits);
        ASSERT_EQ(hits.size(), 1) << size;
      }
    }
  }
}

}  // namespace
}  // namespace faultline

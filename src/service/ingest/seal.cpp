#include "service/ingest/seal.h"

#include <fmt/core.h>

#include "base/text.h"
#include "faultline/error.h"
#include "faultline/log_parser.h"
#include "normalise/signature.h"
#include "parsers/rules/rule_book.h"
#include "store/db/digest.h"

namespace faultline {

std::string seal_of(const Rules& rules) {
  // Raise this whenever a struct that is packed into a bundle, a task or a result changes.
  constexpr int layout = 6;
  constexpr std::size_t digest_digits = 16;
  const RuleBook& book = rules.book();
  std::string effects = std::to_string(signature_digest(book.custom()));
  effects += fmt::format("\nparser {}", parser_version);
  for (const Rule& rule : book.rules()) {
    effects += fmt::format("\n{} {} {} {} {} {} {} {} {} {} {} {}", rule.pattern->source(),
                           int(rule.effect), int(rule.kind), int(rule.strength), rule.stands_alone,
                           rule.after_tests, rule.is_heading, rule.is_symptom, int(rule.harmless),
                           rule.details, joined(rule.literals, "|"), rule.hint);
  }
  for (const auto& variant : book.custom().policy.job_variants) effects += "\n" + variant->source();
  for (const SecretRule& rule : book.secret_rules()) {
    effects += fmt::format("\nsecret {} {}", rule.pattern->source(), joined(rule.literals, "|"));
  }
  return fmt::format("faultline {}, layout {}, rules {}\n", FAULTLINE_VERSION, layout,
                     Digest::of(effects).substr(0, digest_digits));
}

void consume_seal(std::string_view& bytes, const Rules& rules) {
  constexpr std::size_t longest_seal = 100;
  const std::string own = seal_of(rules);
  if (consume(bytes, own)) return;
  if (!bytes.starts_with("faultline ")) {
    throw Error(Error::Code::invalid, "this is not a bundle or shard");
  }
  throw Error(Error::Code::conflict,
              concat({"it is from another version or other rules (",
                      clip(before(bytes, "\n"), longest_seal), "; here ", before(own, "\n"), ")"}));
}

}  // namespace faultline

#include "parsers/core/span.h"

#include "model/scope.h"
#include "parsers/errors/figures.h"

namespace faultline {

bool Span::is_within(const Span& other) const {
  return enclosing([&](const Span& span) { return &span == &other; }) != nullptr;
}

const Span& Span::step() const {
  return *enclosing([](const Span& span) { return span.level == Level::step || !span.parent; });
}

const Span* Span::passed_around() const {
  return enclosing(
      [](const Span& span) { return span.outcome == Outcome::passed && !span.runs_tests; });
}

std::uint64_t Span::unshown() const {
  if (!ending.totals) return 0;
  return remainder_of(ending.totals->failed + ending.totals->errors, ending.shown);
}

std::string Span::scope() const {
  std::string text = parent ? parent->scope() : "";
  if (!name.empty()) extend(text, scope_separator, stable_name(name));
  return text;
}

}  // namespace faultline

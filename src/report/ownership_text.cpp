#include "report/ownership_text.h"

#include "base/markdown.h"
#include "base/text.h"

namespace faultline {
namespace {

std::string_view owners_label(const Ownership& ownership) {
  return ownership.owners.size() == 1 ? "Owner: " : "Owners: ";
}

}  // namespace

const Ownership& owners_of(const ProblemOwners& owners, std::uint64_t problem) {
  static const Ownership nobody;
  const auto found = owners.find(problem);
  return found == owners.end() ? nobody : found->second;
}

std::string describe_owners(const Ownership& ownership) {
  if (ownership.owners.empty()) return "";
  return concat(
      {owners_label(ownership), joined(ownership.owners, ", "), ". ", ownership.evidence});
}

std::string owners_in_markdown(const Ownership& ownership, Mentions mentions) {
  if (ownership.owners.empty()) return "";
  std::string names;
  for (const std::string& owner : ownership.owners) {
    const bool is_mentioned = mentions == Mentions::on && owner.starts_with('@');
    extend(names, ", ", is_mentioned ? owner : code_span(owner));
  }
  return concat({owners_label(ownership), names, ". ", as_prose(ownership.evidence)});
}

}  // namespace faultline

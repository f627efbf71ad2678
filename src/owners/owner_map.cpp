#include "owners/owner_map.h"

#include <fmt/core.h>
#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "model/owner_names.h"
#include "model/source_files.h"
#include "model/test_names.h"

namespace faultline {
namespace {

constexpr std::string_view no_known_file = "The log names no file of the repository.";

std::span<const std::string> owners_by(const CodeOwners::Rule* rule) {
  return rule == nullptr ? std::span<const std::string>() : rule->owners;
}

bool have_same_owners(const CodeOwners::Rule* left, const CodeOwners::Rule* right) {
  return owners_by(left).size() == owners_by(right).size() &&
         std::ranges::all_of(owners_by(left), [&](const std::string& owner) {
           return has_owner(owners_by(right), owner);
         });
}

OwnerMap::Finding finding_for(std::string_view lead, std::string_view file,
                              const CodeOwners::Rule* rule) {
  if (rule == nullptr) {
    return {.evidence = fmt::format("{} {}, which no line of CODEOWNERS matches.", lead, file)};
  }
  const bool is_owned = !rule->owners.empty();
  return {is_owned ? rule : nullptr,
          fmt::format("{} {}, which line {} of CODEOWNERS ({}) {}.", lead, file, rule->line,
                      rule->pattern, is_owned ? "covers" : "leaves without an owner")};
}

/// Whether a rule spells out the first two components of the paths that it matches.
bool names_two_components(const CodeOwners::Rule& rule) {
  const auto is_literal = [](const std::string& glob) { return !contains_any(glob, {"*", "?"}); };
  return rule.globs.size() >= 2 && is_literal(rule.globs[0]) && is_literal(rule.globs[1]);
}

/// The names of the project's own files between a failure's error and its test, innermost first.
/// Libraries' frames are listed after the test's, so without that one, none is known to be own.
std::vector<std::string_view> own_frames_of(const Message& message) {
  std::vector<std::string_view> files;
  for (const std::string_view frame : split(message.frames, "\n")) {
    const std::string_view file = before(frame, " ");
    if (is_test_file(file)) return files;
    files.push_back(file);
  }
  return {};
}

}  // namespace

Ownership OwnerMap::Finding::ownership() const {
  const std::span<const std::string> owners = owners_by(rule);
  return {{owners.begin(), owners.end()}, evidence.empty() ? std::string(no_known_file) : evidence};
}

OwnerMap::OwnerMap(OwnerFiles files)
    : code_owners_(files.code_owners), files_(std::move(files.paths)) {}

OwnerMap::Finding OwnerMap::find_path(std::string_view lead, std::string_view path) const {
  if (path.empty()) return {};
  return files_.empty() ? find_unlisted(lead, path) : find_files(lead, path, files_.find(path));
}

OwnerMap::Finding OwnerMap::find_test(std::string_view name, std::string_view location) const {
  constexpr std::string_view lead = "The test is in";
  const std::string_view place = path_in_location(location);
  RepositoryFiles::Matches files = files_.find_test(name);
  if (files.size() > 1) {
    // An absolute location may show which of them it is.
    const RepositoryFiles::Matches failed_in = files_.find(place);
    if (failed_in.size() == 1 && std::ranges::count(files, failed_in.front()) > 0) {
      files = failed_in;
    }
  }
  if (!files.empty()) return find_files(lead, file_name_of(files.front()), files);

  const std::string_view named_file = before(name, "::");
  if (contains(name, "::") && contains(file_name_of(named_file), ".")) {
    Finding finding = find_path(lead, named_file);
    // A test that names its file is not in the helper that it failed in.
    if (finding.rule != nullptr || file_name_of(named_file) != file_name_of(place)) return finding;
  }
  return is_test_file(place) ? find_path("The test fails in", place) : Finding{};
}

OwnerMap::Finding OwnerMap::find_failure(const Failure& failure) const {
  if (failure.kind == Kind::infrastructure) {
    return {.evidence = "An outage is not the fault of the code that met it."};
  }
  if (failure.test.empty() && failure.confidence == Confidence::low) {
    return {.evidence = "The log states no clear error."};
  }
  Finding best;
  // Keeps the first finding that has owners or, until there is one, the first that has a reason.
  const auto is_settled_by = [&](Finding finding) {
    if (finding.rule != nullptr || best.evidence.empty()) best = std::move(finding);
    return best.rule != nullptr;
  };
  const std::string_view place = path_in_location(failure.message.location);
  if (failure.test.empty() || !is_test_file(place)) {
    if (is_settled_by(find_path("The error is in", place))) return best;
    for (const std::string_view file : own_frames_of(failure.message)) {
      if (file == file_name_of(place)) continue;
      if (is_settled_by(find_path("The stack passes through", file))) return best;
    }
  }
  if (!failure.test.empty()) is_settled_by(find_test(failure.test, failure.message.location));
  return best;
}

OwnerMap::Finding OwnerMap::find_files(std::string_view lead, std::string_view path,
                                       const RepositoryFiles::Matches& files) const {
  constexpr std::size_t max_files_compared = 20;
  if (files.empty()) return {};
  const CodeOwners::Rule* const rule = code_owners_.rule_for(files.front());
  if (files.size() == 1) return finding_for(lead, files.front(), rule);
  const std::string choice =
      fmt::format("one of {} named {}", counted(files.size(), "file"), file_name_of(path));
  if (files.size() > max_files_compared) return {.evidence = concat({lead, " ", choice, "."})};
  const bool do_agree = std::ranges::all_of(files, [&](std::string_view file) {
    return have_same_owners(code_owners_.rule_for(file), rule);
  });
  if (!do_agree) return {.evidence = concat({lead, " ", choice, ", whose owners differ."})};
  return finding_for(lead, concat({choice, " with the same owners, such as ", files.front()}),
                     rule);
}

OwnerMap::Finding OwnerMap::find_unlisted(std::string_view lead, std::string_view path) const {
  const std::string clean = normalised_path(path);
  if (is_third_party_path(clean)) return {};
  if (const auto file = path_in_workspace(clean)) {
    return finding_for(lead, *file, code_owners_.rule_for(*file));
  }
  // Any subfolder may have a "tests" or a "src", but hardly the root's "src/payments" as well.
  const CodeOwners::Rule* const rule =
      clean.starts_with('/') ? nullptr : code_owners_.rule_for(clean);
  if (rule != nullptr && names_two_components(*rule)) return finding_for(lead, clean, rule);
  return {.evidence = concat({lead, " ", clean,
                              ", which cannot be placed without the repository's list of files."})};
}

void OwnerTally::add(const Failure& failure, std::uint64_t times) {
  const auto [count, is_new] = counts_.try_emplace(
      concat({test_family(failure.test), "\n", name_of(failure.kind), name_of(failure.confidence),
              "\n", failure.message.location, "\n", failure.message.frames}));
  if (is_new) count->second.finding = map_.find_failure(failure);
  count->second.failures += times;
  total_ += times;
}

Ownership OwnerTally::result() const {
  std::map<std::string, std::uint64_t> by_owner;
  std::map<std::string_view, Count> by_evidence;
  for (const Count& count : std::views::values(counts_)) {
    for (const std::string& owner : owners_by(count.finding.rule)) {
      by_owner[to_lower(owner)] += count.failures;
    }
    Count& alike = by_evidence[count.finding.evidence];
    alike.finding = count.finding;
    alike.failures += count.failures;
  }
  if (by_evidence.empty()) return OwnerMap::Finding{}.ownership();
  const auto owns_most = [&](const std::string& owner) {
    return by_owner.at(to_lower(owner)) * 2 > total_;
  };
  // The evidence is that of the file with the most failures, preferably one of such an owner's.
  const Count& chief =
      std::ranges::max_element(by_evidence, {}, [&](const auto& entry) {
        const Count& count = entry.second;
        return std::pair(std::ranges::any_of(owners_by(count.finding.rule), owns_most),
                         count.failures);
      })->second;
  Ownership ownership = chief.finding.ownership();
  std::erase_if(ownership.owners, [&](const std::string& owner) { return !owns_most(owner); });
  if (chief.failures == total_) return ownership;
  if (ownership.owners.empty()) return {.evidence = "No owner has more than half of its failures."};
  ownership.evidence += " Some of its failures are elsewhere.";
  return ownership;
}

ProblemOwners find_problem_owners(std::span<const LogReport> logs, const OwnerMap& map) {
  std::map<std::uint64_t, OwnerTally> tallies;
  for (const LogReport& log : logs) {
    for (const Failure& failure : log.failures) {
      if (failure.problem != 0) {
        tallies.try_emplace(failure.problem, map).first->second.add(failure);
      }
    }
  }
  ProblemOwners owners;
  for (const auto& [problem, tally] : tallies) owners.emplace(problem, tally.result());
  return owners;
}

}  // namespace faultline

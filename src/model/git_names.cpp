#include "model/git_names.h"

#include "base/text.h"

namespace faultline {
namespace {

constexpr std::size_t sha1_digits = 40;

bool is_hexadecimal(std::string_view text) {
  return text.size() >= shortest_hash && text.find_first_not_of("0123456789abcdef") == npos;
}

}  // namespace

std::string clean_commit(std::string_view name) {
  name = trim_space(name);
  return is_hexadecimal(to_lower(name)) ? to_lower(name) : std::string(name);
}

std::string clean_branch(std::string_view name) {
  name = trim_space(name);
  for (const std::string_view prefix :
       {"refs/heads/", "refs/remotes/origin/", "remotes/origin/", "origin/"}) {
    if (consume(name, prefix)) break;
  }
  return std::string(name);
}

bool is_commit_hash(std::string_view name) {
  constexpr std::size_t sha256_digits = 64;
  return is_hexadecimal(name) && name.size() <= sha256_digits;
}

bool is_same_commit(std::string_view one, std::string_view other) {
  if (one == other) return true;
  const auto [shorter, longer] = std::ranges::minmax(one, other, {}, &std::string_view::size);
  const bool is_hash = is_hexadecimal(longer) &&
                       (longer.size() >= sha1_digits || !std::ranges::all_of(longer, is_digit));
  return is_hash && shorter.size() >= shortest_hash && longer.starts_with(shorter);
}

std::string_view short_commit(std::string_view name) {
  constexpr std::size_t digits = 12;
  return clip(name, digits);
}

}  // namespace faultline

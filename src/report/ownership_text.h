// How reports name owners. Each result is empty if there are no owners.
#pragma once

#include <cstdint>
#include <string>

#include "model/ownership.h"

namespace faultline {

/// Whether an owner's name in Markdown notifies them.
enum class Mentions : std::uint8_t { off, on };

/// The problem's entry, or an Ownership with no owners.
const Ownership& owners_of(const ProblemOwners& owners, std::uint64_t problem);

/// One line, such as "Owner: @shop/cart. The error is in…".
std::string describe_owners(const Ownership& ownership);
std::string owners_in_markdown(const Ownership& ownership, Mentions mentions = Mentions::off);

}  // namespace faultline
